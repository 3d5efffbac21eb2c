#pragma once

#include "engine/photon/scene.hpp"
#include "engine/run/material_catalog.hpp"

namespace skiagram {

struct Assembly {
  Layout layout;
  Inventory inventory;
  Substances substances;
  DetectorMatter detector;
};

using LoadedBodies = std::vector<std::shared_ptr<const LoadedBody>>;

// The project's own, and those that its bodies bring.
std::vector<Material> all_materials(const Project& project, const LoadedBodies& loaded);

// Turns a project's bodies into pieces, and its names into numbers. The catalog must know all_materials.
// Throws InputError.
Assembly assemble(const Project& project, const LoadedBodies& loaded, MaterialCatalog& catalog);

}  // namespace skiagram
