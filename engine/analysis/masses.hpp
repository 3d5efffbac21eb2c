#pragma once

#include <vector>

#include "engine/photon/scene.hpp"

namespace skiagram {

// Grams in each region, counting only what later bodies leave of it. Exact for a body that nothing
// overlaps; otherwise found by quasi-random sampling. The surroundings have none.
std::vector<double> region_masses(const Geometry& geometry, std::size_t regions);

// Grams of body in each block of `binning` dose voxels a side. Exact on a volume's own voxels; otherwise
// sampled, and 0 for a voxel that the bodies fill too little of (under about 1 %) to be weighed.
std::vector<float> voxel_masses(const Geometry& geometry, const DoseGrid& grid, std::uint32_t binning = 1);

}  // namespace skiagram
