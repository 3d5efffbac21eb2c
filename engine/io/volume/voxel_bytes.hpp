#pragma once

#include <filesystem>

#include "engine/image/image.hpp"
#include "engine/io/input_file.hpp"

// What the readers of volumes share. Every failure is an InputError.
namespace skiagram {

// Refuses a size beyond the limits, or one that takes more bytes to read than this machine has.
void require_room_for_voxels(const std::filesystem::path& file, Index3 size, std::uint64_t bytes);

// The same for a size as a header claims it, which may be anything.
Index3 checked_size(const std::filesystem::path& file, Vec3 counts, double bytes_each);

// The next voxels of a file. With `to_the_end`, nothing may follow them.
std::vector<std::uint8_t> read_voxel_bytes(InputFile& input, const std::filesystem::path& file, Index3 size,
                                           std::uint64_t bytes_each, bool to_the_end = true);

}  // namespace skiagram
