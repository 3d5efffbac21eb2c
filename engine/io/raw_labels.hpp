#pragma once

#include <filesystem>

#include "engine/geometry/voxel_volume.hpp"
#include "engine/io/input_file.hpp"

namespace skiagram {

// One byte a voxel, x fastest, with no header; gzipped or not.
VoxelVolume read_raw_labels(const std::filesystem::path& file, Index3 size, Vec3 spacing_mm,
                            const ReadWatcher& watcher = {});

// The rest of the file, which must be just these voxels.
std::vector<std::uint8_t> read_voxel_bytes(InputFile& input, const std::filesystem::path& file, Index3 size,
                                           std::uint64_t bytes_each);

// Throws an InputError if a volume that takes `bytes` to read cannot fit in this machine.
void require_room_for_voxels(const std::filesystem::path& file, Index3 size, std::uint64_t bytes);

}  // namespace skiagram
