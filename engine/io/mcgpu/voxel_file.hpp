#pragma once

#include <filesystem>

#include "engine/geometry/voxel_volume.hpp"
#include "engine/io/input_file.hpp"

namespace skiagram::mcgpu {

struct VoxelHeader {
  Index3 size;
  Vec3 spacing_mm;
};

VoxelHeader read_voxel_header(const std::filesystem::path& file);

// A penEasy 2008 file of a material number and a density for each voxel. Labels are the numbers less one.
// Densities are kept exactly, unless there are over 65536 kinds of voxel; then they are rounded by at most
// 0.2 %.
VoxelVolume read_voxels(const std::filesystem::path& file, const ReadWatcher& watcher = {});

}  // namespace skiagram::mcgpu
