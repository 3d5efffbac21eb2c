#pragma once

#include <filesystem>
#include <string>

#include "engine/image/image.hpp"
#include "engine/io/staged_files.hpp"

namespace skiagram {

// XML image data for .vti. The legacy .vtk has no directions, so it takes the voxels in the order of the
// world's axes, and an oblique volume as a grid of points.
void write_vtk(StagedFiles& files, const std::filesystem::path& file, Image image, const std::string& unit);

}  // namespace skiagram
