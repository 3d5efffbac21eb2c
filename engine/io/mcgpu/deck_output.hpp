#pragma once

#include <memory>

#include "engine/io/study.hpp"
#include "engine/run/result.hpp"

namespace skiagram::mcgpu {

// Writes images and dose with MC-GPU's names, layouts and units, to the files that `deck` gives.
std::unique_ptr<ResultWriter> deck_output_writer(const Scene& scene, const DeckRequests& deck);

}  // namespace skiagram::mcgpu
