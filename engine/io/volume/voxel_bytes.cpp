#include "engine/io/volume/voxel_bytes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/device/discovery.hpp"
#include "engine/geometry/voxel_volume.hpp"

namespace skiagram {

void require_room_for_voxels(const std::filesystem::path& file, Index3 size, std::uint64_t bytes) {
  if (bytes <= host_memory_bytes()) return;
  throw InputError::in_file(
      file, 0,
      fmt::format("{} x {} x {} voxels need {} of memory and this machine has {}. Check the size, or use "
                  "coarser voxels.",
                  size.x, size.y, size.z, format_bytes(bytes), format_bytes(host_memory_bytes())));
}

Index3 checked_size(const std::filesystem::path& file, Vec3 counts, double bytes_each) {
  if (std::min({counts.x, counts.y, counts.z}) < 1 ||
      std::max({counts.x, counts.y, counts.z}) > VoxelVolume::kLongestSide) {
    throw InputError::in_file(file, 0,
                              fmt::format("It claims {:.0f} x {:.0f} x {:.0f} voxels, and a side may have "
                                          "from 1 to 65535. Check the header.",
                                          counts.x, counts.y, counts.z));
  }
  const Index3 size = counts.as<std::uint32_t>();
  require_room_for_voxels(file, size, static_cast<std::uint64_t>(product(counts) * bytes_each));
  return size;
}

std::vector<std::uint8_t> read_voxel_bytes(InputFile& input, const std::filesystem::path& file, Index3 size,
                                           std::uint64_t bytes_each, bool to_the_end) {
  const std::uint64_t count = element_count(size) * bytes_each;
  require_room_for_voxels(file, size, count);
  // Filled a piece at a time, so that a wrong size touches no more memory than the file holds.
  std::vector<std::uint8_t> bytes;
  bytes.reserve(count);
  std::vector<char> piece(1 << 22);
  while (const std::size_t read =
             input.read(std::span(piece).first(std::min(piece.size(), count - bytes.size()))))
    bytes.insert(bytes.end(), piece.data(), piece.data() + read);
  const bool has_more = to_the_end && input.read(std::span(piece).first(1)) > 0;
  if (bytes.size() == count && !has_more) return bytes;
  throw InputError::in_file(
      file, 0,
      fmt::format("{} x {} x {} voxels of {} take {} bytes, but the file holds {}. {}", size.x, size.y,
                  size.z, bytes_each == 1 ? "one byte" : fmt::format("{} bytes", bytes_each), count,
                  has_more ? "more" : std::to_string(bytes.size()),
                  to_the_end ? "Correct the body's `voxels` or `type`, or copy the file again."
                             : "It is cut short; copy it again."));
}

}  // namespace skiagram
