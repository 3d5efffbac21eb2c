#pragma once

#include <filesystem>
#include <set>
#include <vector>

namespace skiagram {

// The .voxels files of a project's earlier saves that are not `in_use`, and that no project or result in its
// folder names. Skiagram never writes one that names them from another folder. None, when in doubt.
std::vector<std::filesystem::path> superseded_voxel_files(const std::filesystem::path& project_file,
                                                          const std::set<std::filesystem::path>& in_use);

}  // namespace skiagram
