#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "engine/geometry/geometry.hpp"

// Edits return a new volume, since volumes are shared and immutable. Points are in world coordinates, and
// `piece` is the volume in its place.
namespace skiagram {

// The voxels whose centres lie within half of `thickness_mm` of a plane. Even a thickness of 0 takes one
// layer.
struct Slab {
  int axis;
  double position_mm;
  double thickness_mm;
};

// Labels the slab's voxels within `radius_mm` of a path.
VoxelVolume painted(const Piece& piece, const Slab& slab, const std::vector<Vec3>& path, double radius_mm,
                    std::uint32_t label);

// Labels the slab's voxels that are joined to the one at `seed` and share its label.
VoxelVolume filled(const Piece& piece, const Slab& slab, Vec3 seed, std::uint32_t label);

// Labels all voxels whose value is in a range. `values` go with the codes of `source`, which is the piece's
// own volume or another on the same voxels.
VoxelVolume thresholded(const Piece& piece, const VoxelVolume& source, std::span<const float> values,
                        double low, double high, std::uint32_t label);

struct Cropped {
  VoxelVolume volume;
  Vec3 centre;
};

// Nothing if no voxel's centre is in the box.
std::optional<Cropped> cropped(const Piece& piece, const Bounds& keep);

// Samples a whole scene at the centres of cubes; a label is a region. Nothing if `proceed`, which is told
// the fraction done, returns false. Throws InputError for a grid that is too large.
std::optional<VoxelVolume> voxelised(const Geometry& geometry, double spacing_mm,
                                     const std::function<bool(double)>& proceed);

// What turns one volume into another of the same layout, as the bricks that differ.
class VolumePatch {
 public:
  static bool is_possible(const VoxelVolume& from, const VoxelVolume& to);
  VolumePatch(const VoxelVolume& from, const VoxelVolume& to);

  VoxelVolume applied_to(VoxelVolume volume) const;
  std::size_t bytes() const { return bytes_.size(); }

 private:
  std::vector<VoxelVolume::Kind> palette_;
  std::vector<Index3> bricks_;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace skiagram
