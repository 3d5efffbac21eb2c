#pragma once

#include "app/cli/commands.hpp"
#include "engine/run/result.hpp"

namespace skiagram::cli {

// Each adds to both forms of a reply. Doses are in mGy for the project's exposure, or for one source photon.
void report_exposure(const Scene& scene, Reply& reply);
void report_doses(const Scene& scene, const Outcome& outcome, bool with_text, Reply& reply);

}  // namespace skiagram::cli
