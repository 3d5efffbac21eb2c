#pragma once

#include <string>
#include <vector>

#include "engine/io/export/finished_study.hpp"

// What a report says in words. It names no file, since a folder is often named after its patient.
namespace skiagram {

// For each part of the project, its title and its settings.
std::vector<std::vector<std::string>> set_up_rows(Project project);

std::vector<std::string> assumptions_of(const FinishedStudy& study);

}  // namespace skiagram
