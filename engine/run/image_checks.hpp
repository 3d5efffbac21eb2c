#pragma once

#include <vector>

#include "engine/photon/scene.hpp"

namespace skiagram {

// Warnings about the bodies that came from files, and about a skin map's voxels.
std::vector<Problem> check_images(const Scene& scene);

}  // namespace skiagram
