#pragma once

#include "engine/core/random.hpp"
#include "engine/geometry/geometry.hpp"

namespace skiagram {

// Finds the mean density of the bodies in the voxels of any grid. It is 0 where they fill too little to tell.
struct DensitySampler {
  Geometry::View geometry;
  FrameF to_tracking;  // from the grid

  SKIAGRAM_HD float density_of(Index3 voxel) const {
    const Vec3f low = voxel.as<float>();
    const float centre = density_at(low + Vec3f{0.5F, 0.5F, 0.5F});
    if (lies_in_one_solid(low)) return centre;
    // Corners catch the slivers that scattered points would miss.
    bool is_even = true;
    for (std::uint32_t corner = 0; corner < 8 && is_even; ++corner) {
      const Vec3f at = Index3{corner & 1U, corner >> 1 & 1U, corner >> 2}.as<float>();
      is_even = density_at(low + at * 0.996F + Vec3f{0.002F, 0.002F, 0.002F}) == centre;
    }
    for (std::uint32_t i = 1; i <= 8 && is_even; ++i)
      is_even = density_at(low + quasi_random_point(i)) == centre;
    return is_even ? centre : sampled(low);
  }

 private:
  SKIAGRAM_HD float density_at(Vec3f in_grid) const {
    const Vec3f point = to_tracking.point(in_grid);
    const Vec3f size = geometry.size_mm;
    if (point.x < 0 || point.y < 0 || point.z < 0 || point.x > size.x || point.y > size.y || point.z > size.z)
      return 0;
    const Matter matter = geometry.find(point).matter;
    return matter.region == Matter::kSurroundings ? 0 : matter.density;
  }

  // Or in none, as far as the cells tell.
  SKIAGRAM_HD bool lies_in_one_solid(Vec3f low) const {
    const auto sizes = [](Vec3f v) { return Vec3f{std::abs(v.x), std::abs(v.y), std::abs(v.z)}; };
    const Vec3f half = (sizes(to_tracking.x) + sizes(to_tracking.y) + sizes(to_tracking.z)) * 0.5F;
    const Vec3f centre = to_tracking.point(low + Vec3f{0.5F, 0.5F, 0.5F});
    const Index3 first = floor_indices((centre - half) * geometry.cells_per_mm);
    const Index3 last = floor_indices((centre + half) * geometry.cells_per_mm);
    if (!within(first, geometry.cells) || !within(last, geometry.cells)) return false;
    const auto top_of = [this](Index3 cell) {
      return geometry.candidates[geometry.first_candidate[short_index(cell, geometry.cells)]];
    };
    const std::uint32_t top = top_of(first);
    bool is_one = top == CellGrid::kNoPiece ||
                  (top >= CellGrid::kFills && geometry.pieces[top & ~CellGrid::kFills].volume < 0);
    if (is_one)
      for_each_index(first, last + Index3{1, 1, 1},
                     [&](Index3 cell) { is_one = is_one && top_of(cell) == top; });
    return is_one;
  }

  // Stops once independent points would leave 4 %; evenly spread ones leave about a third of that.
  SKIAGRAM_HD float sampled(Vec3f low) const {
    constexpr std::uint32_t kMostSamples = 4096;
    float sum = 0;
    float squares = 0;
    float count = 0;
    float relative_variance = 1;
    for (std::uint32_t i = 0; i < kMostSamples && (i < 48 || relative_variance > 0.04F * 0.04F); ++i) {
      const float density = density_at(low + quasi_random_point(i));
      sum += density;
      squares += density * density;
      count += 1;
      if (sum > 0) relative_variance = squares / (sum * sum) - 1 / count;
    }
    return relative_variance < 0.15F * 0.15F ? sum / count : 0;
  }
};

struct WeighVoxels {
  DensitySampler sampler;
  Index3 size;
  double voxel_cm3;
  float* grams;

  SKIAGRAM_HD void operator()(std::uint64_t voxel) const {
    grams[voxel] = static_cast<float>(sampler.density_of(grid_index(voxel, size)) * voxel_cm3);
  }
};

}  // namespace skiagram
