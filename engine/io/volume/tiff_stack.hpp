#pragma once

#include <filesystem>
#include <string>

#include "engine/image/image.hpp"

// TIFF has no tags for a volume's place. It goes into the description, after the lines that ImageJ reads.
namespace skiagram {

// The pages of a file, or the files of a folder in the order of their numbers. Zeros in `spacing_mm` take the
// file's own. Throws InputError.
Image read_tiff_stack(const std::filesystem::path& path, Vec3 spacing_mm);

// False if the disk failed.
bool write_tiff_stack(const std::filesystem::path& file, const Image& image, const std::string& unit);

}  // namespace skiagram
