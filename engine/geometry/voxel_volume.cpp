#include "engine/geometry/voxel_volume.hpp"

#include <tbb/blocked_range.h>
#include <tbb/combinable.h>
#include <tbb/parallel_for.h>

namespace skiagram {

VoxelVolume VoxelVolume::from_labels(Index3 size, Vec3 spacing_mm, std::vector<std::uint8_t> labels) {
  VoxelVolume volume{size, spacing_mm, std::vector<Kind>(256), std::move(labels)};
  for (std::uint32_t label = 0; label < 256; ++label) volume.palette[label].label = label;
  volume.count_voxels();
  return volume;
}

bool VoxelVolume::count_voxels() {
  using Census = std::vector<std::uint64_t>;
  using Range = tbb::blocked_range<std::uint64_t>;
  tbb::combinable<Census> censuses([this] { return Census(wide() ? 1 << 16 : 1 << 8); });
  tbb::parallel_for(Range(0, element_count(size), 1 << 16), [&, all = codes()](const Range& range) {
    Census& census = censuses.local();
    for (std::uint64_t run = range.begin(); run != range.end();) {
      const std::uint32_t code = all[run];
      const std::uint64_t start = run;
      while (run != range.end() && all[run] == code) ++run;
      census[code] += run - start;
    }
  });
  std::uint64_t counted = 0;
  for (std::size_t code = 0; code < palette.size(); ++code) {
    palette[code].voxels = 0;
    censuses.combine_each([&](const Census& census) { palette[code].voxels += census[code]; });
    counted += palette[code].voxels;
  }
  return counted == element_count(size);
}

}  // namespace skiagram
