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

  // What is derived from the layout as seen from its anchor still holds when all of it is moved.
  Vec3 anchor() const { return pieces.empty() ? Vec3{} : pieces.front().to_world.point({}); }
  Layout seen_from_anchor() const {
    Layout shifted = *this;
    for (Piece& piece : shifted.pieces)
      piece.to_world = Frame::translation(Vec3{} - anchor()) * piece.to_world;
    return shifted;
  }
};

}  // namespace skiagram
