#pragma once

#include <functional>

#include "engine/photon/scene.hpp"
#include "engine/run/material_catalog.hpp"

namespace skiagram {

struct Assembly {
  Layout layout;
  Inventory inventory;
  Substances substances;
};

using VolumeSource = std::function<std::shared_ptr<const VoxelVolume>(const Body&)>;

// Turns a project's bodies into pieces, and its names into numbers. Throws InputError.
Assembly assemble(const Project& project, MaterialCatalog& catalog, const VolumeSource& volume_of);

}  // namespace skiagram
