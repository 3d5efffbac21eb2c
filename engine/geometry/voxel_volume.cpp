#include "engine/geometry/voxel_volume.hpp"

#include <tbb/blocked_range.h>
#include <tbb/combinable.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>

namespace skiagram {

VoxelVolume VoxelVolume::from_labels(Index3 size, Vec3 spacing_mm, std::vector<std::uint8_t> labels) {
  using Census = std::array<std::uint64_t, 256>;
  using Range = tbb::blocked_range<const std::uint8_t*>;
  tbb::combinable<Census> censuses([] { return Census{}; });
  tbb::parallel_for(Range(labels.data(), labels.data() + labels.size(), 1 << 16), [&](const Range& range) {
    Census& census = censuses.local();
    for (const std::uint8_t* run = range.begin(); run != range.end();) {
      const std::uint8_t* end =
          std::find_if(run, range.end(), [label = *run](std::uint8_t next) { return next != label; });
      census[*run] += static_cast<std::uint64_t>(end - run);
      run = end;
    }
  });

  VoxelVolume volume{size, spacing_mm, std::vector<Kind>(256), std::move(labels)};
  for (std::uint32_t label = 0; label < 256; ++label) {
    volume.palette[label].label = label;
    censuses.combine_each([&](const Census& census) { volume.palette[label].voxels += census[label]; });
  }
  return volume;
}

}  // namespace skiagram
