#pragma once

#include <memory>
#include <vector>

#include "engine/geometry/matter.hpp"
#include "engine/geometry/shape.hpp"
#include "engine/geometry/voxel_volume.hpp"

namespace skiagram {

// A solid, or a box of voxels, in its place.
struct Piece {
  Shape shape = Shape::box;
  Frame to_world;              // from the unit shape
  std::vector<Matter> matter;  // one for a solid; by code for voxels
  std::shared_ptr<const VoxelVolume> volume;

  bool operator==(const Piece&) const = default;
  Bounds bounds() const { return bounds_of(shape, to_world); }

  // From voxel coordinates, in which voxel i spans [i, i + 1].
  Frame voxels_to_world() const {
    return to_world * Frame::translation({-1, -1, -1}) *
           Frame::scaling(Vec3{2, 2, 2} / volume->size.as<double>());
  }
};

// The whole scene as geometry sees it. Later pieces override earlier ones.
struct Layout {
  std::vector<Piece> pieces;
  Matter surroundings;

  bool operator==(const Layout&) const = default;
};

}  // namespace skiagram
