#pragma once

#include <string>

#include "engine/io/export/finished_study.hpp"

namespace skiagram {

// The bytes of a PDF with the study's figures, pictures, tables, set-up and assumptions.
std::string pdf_report(const StoredResult& result, const FinishedStudy& study);

}  // namespace skiagram
