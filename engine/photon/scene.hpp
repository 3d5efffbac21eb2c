#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/geometry/majorants.hpp"
#include "engine/photon/image_class.hpp"
#include "engine/photon/spectral_quadrature.hpp"
#include "engine/project/project.hpp"

namespace skiagram {

// The names behind a layout's numbers.
struct Inventory {
  struct Region {
    std::string body;
    std::string part;  // of a built-in phantom
    std::string material;

    auto operator<=>(const Region&) const = default;
  };

  std::vector<std::string> materials;        // as the interaction tables number them
  std::vector<Region> regions;               // the first stands for the surroundings
  std::map<std::string, double> densities;   // each named material's own, in g/cm3
  std::vector<std::uint32_t> body_of_piece;  // into the project's bodies
};

// A box of voxels within a lattice.
struct DoseGrid {
  Frame lattice_to_world;  // voxel i of the lattice spans [i, i + 1]
  Index3 first;
  Index3 size;

  bool operator==(const DoseGrid&) const = default;
  Frame to_world() const { return lattice_to_world * Frame::translation(first.as<double>()); }
  double voxel_cm3() const { return std::abs(lattice_to_world.determinant()) / units::kMm3PerCm3; }
};

// A project made ready for transport. Its parts are immutable, and shared between the scenes of a project
// that is being edited.
struct Scene {
  Project project;
  Inventory inventory;
  Substances substances;  // as inventory.materials
  std::shared_ptr<const Spectrum> spectrum;
  std::shared_ptr<const Geometry> geometry;
  std::shared_ptr<const InteractionTables> tables;
  std::shared_ptr<const Majorants> majorants;
  std::shared_ptr<const SpectralQuadrature> quadrature;
  std::optional<DoseGrid> dose_grid;
};

}  // namespace skiagram
