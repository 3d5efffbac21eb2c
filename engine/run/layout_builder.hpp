#pragma once

#include <functional>

#include "engine/photon/scene.hpp"
#include "engine/run/material_catalog.hpp"

namespace skiagram {

struct Assembly {
  Layout layout;
  Inventory inventory;
  Substances substances;
  DetectorMatter detector;
};

using VolumeSource = std::function<std::shared_ptr<const VoxelVolume>(const Body&)>;

// The project's own, and those that its phantoms bring.
std::vector<Material> all_materials(const Project& project);

// Turns a project's bodies into pieces, and its names into numbers. The catalog must know all_materials.
// Throws InputError.
Assembly assemble(const Project& project, MaterialCatalog& catalog, const VolumeSource& volume_of);

}  // namespace skiagram
