#pragma once

#include <memory>
#include <string>

#include "engine/io/study.hpp"
#include "engine/run/result.hpp"

namespace skiagram::mcgpu {

// Writes images and dose with MC-GPU 1.3's names, layouts and units, to the files that `names` gives.
std::unique_ptr<ResultWriter> deck_output_writer(const Scene& scene, const DeckRequests& names);

// The table of dose by material that MC-GPU prints.
std::string material_dose_report(const Project& project, const DoseTable& table);

}  // namespace skiagram::mcgpu
