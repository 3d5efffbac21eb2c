#pragma once

#include <filesystem>

#include "engine/geometry/voxel_volume.hpp"
#include "engine/io/input_file.hpp"
#include "engine/io/staged_files.hpp"
#include "engine/project/project.hpp"

// Skiagram's own .voxels files, described in docs/results.md, which hold voxels that were made in the window.
namespace skiagram {

VoxelVolume read_painted_voxels(const std::filesystem::path& file, const ReadWatcher& watcher = {});

// Reads the .voxels files that are not in `folder` into the project, so that they go with it when it moves.
Project with_voxels_in_memory(Project project, const std::filesystem::path& folder);

// Stages a file beside `owner` for each volume that is only in memory, and returns the project that names
// them. A name holds a checksum of its content, so no save changes what an earlier one refers to.
Project with_voxels_stored(Project project, const std::filesystem::path& owner, StagedFiles& files);

// Whether `file` has a name of the kind that is given there.
bool is_stored_for(const std::filesystem::path& owner, const std::filesystem::path& file);

}  // namespace skiagram
