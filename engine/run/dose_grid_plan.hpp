#pragma once

#include <optional>

#include "engine/photon/scene.hpp"

namespace skiagram {

// Where the project's dose voxels lie; nothing if it has no bodies or asks for none. Throws InputError.
std::optional<DoseGrid> plan_dose_grid(const Project& project, const Inventory& inventory,
                                       const Geometry& geometry);

}  // namespace skiagram
