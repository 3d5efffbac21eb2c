#pragma once

#include <vector>

#include "engine/photon/scene.hpp"

namespace skiagram {

// A dose voxel on the outside of a body.
struct SkinPoint {
  Vec3f place;  // its centre in the world
  Vec3f normal;
  float area_mm2;
  std::uint32_t open_faces;  // a bit each: low x, high x, low y, and so on
};

// The body that the project wants a skin map of. Throws InputError.
std::size_t skin_body(const Project& project);

// Found slice by slice, so that lungs and airways are inside. Bone and metal, as at a phantom's cut end, are
// no skin.
class SkinSurface {
 public:
  explicit SkinSurface(const Scene& scene);

  const std::vector<std::uint64_t>& voxels() const { return voxels_; }  // ascending, within the dose grid
  const std::vector<SkinPoint>& points() const { return points_; }
  const std::vector<float>& masses_g() const { return masses_g_; }
  const DoseGrid& grid() const { return grid_; }

  // The points within the project's area round one, each with how much of it is.
  void find_patch(std::size_t centre, std::vector<std::pair<std::uint32_t, float>>& patch) const;

 private:
  DoseGrid grid_;
  Vec3 spacing_mm_;
  double radius_mm_;
  std::vector<std::uint64_t> voxels_;
  std::vector<SkinPoint> points_;
  std::vector<float> masses_g_;
  std::vector<std::uint32_t> row_starts_;  // into the points, by z and y
};

}  // namespace skiagram
