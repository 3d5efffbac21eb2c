#pragma once

#include <memory>
#include <vector>

#include "engine/geometry/matter.hpp"
#include "engine/geometry/mesh.hpp"
#include "engine/geometry/shape.hpp"
#include "engine/geometry/voxel_volume.hpp"

namespace skiagram {

// A solid, a box of voxels or a mesh, in its place. The last two have the shape of the box round them.
struct Piece {
  Shape shape = Shape::box;
  Frame to_world;              // from the unit shape
  std::vector<Matter> matter;  // one for a solid; by code for voxels
  std::shared_ptr<const VoxelVolume> volume;
  std::shared_ptr<const Mesh> mesh;

  bool operator==(const Piece&) const = default;
  bool holds(Vec3 unit_point) const {
    return contains(shape, unit_point) && (!mesh || mesh->view().contains(unit_point.as<float>()));
  }
  double volume_mm3() const {
    return (mesh ? mesh->cube_volume() : unit_volume(shape)) * std::abs(to_world.determinant());
  }
  Bounds bounds() const { return bounds_of(shape, to_world); }

  // From voxel coordinates, in which voxel i spans [i, i + 1].
  Frame voxels_to_world() const {
    return to_world * Frame::translation({-1, -1, -1}) *
           Frame::scaling(Vec3{2, 2, 2} / volume->size.as<double>());
  }

  // Of the voxel nearest to a point of the world.
  const VoxelVolume::Kind& kind_at(Vec3 world) const {
    return volume->kind_at(voxels_to_world().inverse().point(world));
  }
};

// The whole scene as geometry sees it. Later pieces override earlier ones.
struct Layout {
  std::vector<Piece> pieces;
  Matter surroundings;

  bool operator==(const Layout&) const = default;

  bool is_one_volume() const { return pieces.size() == 1 && pieces.front().volume; }

  // What is derived from the layout as seen from its anchor still holds when all of it is moved or, if it is
  // one volume, turned.
  Frame anchor() const {
    if (pieces.empty()) return {};
    const Frame& first = pieces.front().to_world;
    if (!is_one_volume()) return Frame::translation(first.point({}));
    return {normalized(first.x), normalized(first.y), normalized(first.z), first.origin};
  }
  Layout seen_from_anchor() const {
    Layout shifted = *this;
    const Frame inward = Frame::translation(Vec3{} - anchor().origin);
    for (Piece& piece : shifted.pieces) piece.to_world = inward * piece.to_world;
    if (is_one_volume()) {
      // Rounded, so that every turn gives the same numbers.
      Frame& frame = shifted.pieces.front().to_world;
      frame =
          Frame::scaling(Vec3{length(frame.x), length(frame.y), length(frame.z)}.as<float>().as<double>());
    }
    return shifted;
  }
};

}  // namespace skiagram
