#pragma once

#include "app/cli/commands.hpp"
#include "engine/io/export/finished_study.hpp"

// These add to a reply, in both of its forms.
namespace skiagram::cli {

void report_figures(std::span<const Figure> figures, const char* key, Reply& reply);

// All but the exposure's figures. `photons` is what the study was scaled by.
void report_doses(const FinishedStudy& study, double photons, bool with_text, Reply& reply);

}  // namespace skiagram::cli
