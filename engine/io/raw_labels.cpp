#include "engine/io/raw_labels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/device/discovery.hpp"
#include "engine/io/input_file.hpp"

namespace skiagram {

void require_room_for_voxels(const std::filesystem::path& file, Index3 size, std::uint64_t bytes) {
  if (bytes <= host_memory_bytes()) return;
  throw InputError::in_file(
      file, 0,
      fmt::format("{} x {} x {} voxels need {} of memory and this machine has {}. Check the size, or use "
                  "coarser voxels.",
                  size.x, size.y, size.z, format_bytes(bytes), format_bytes(host_memory_bytes())));
}

std::vector<std::uint8_t> read_voxel_bytes(InputFile& input, const std::filesystem::path& file, Index3 size,
                                           std::uint64_t bytes_each) {
  const std::uint64_t count = element_count(size) * bytes_each;
  require_room_for_voxels(file, size, count);
  // Filled a piece at a time, so that a wrong size touches no more memory than the file holds.
  std::vector<std::uint8_t> labels;
  labels.reserve(count);
  std::vector<char> piece(1 << 22);
  std::uint64_t found = 0;
  while (const std::size_t bytes = input.read(piece)) {
    found += bytes;
    if (found > count) break;
    labels.insert(labels.end(), piece.data(), piece.data() + bytes);
  }
  if (found != count) {
    throw InputError::in_file(
        file, 0,
        fmt::format("{} x {} x {} voxels take {} bytes, but the file holds {}. Correct the body's `voxels`; "
                    "each is one byte.",
                    size.x, size.y, size.z, count, found > count ? "more" : std::to_string(found)));
  }
  return labels;
}

VoxelVolume read_raw_labels(const std::filesystem::path& file, Index3 size, Vec3 spacing_mm,
                            const ReadWatcher& watcher) {
  InputFile input(file, watcher);
  return VoxelVolume::from_labels(size, spacing_mm, read_voxel_bytes(input, file, size, 1));
}

}  // namespace skiagram
