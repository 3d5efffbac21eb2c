#pragma once

#include <itkImageIOBase.h>

#include <filesystem>

#include "engine/image/image.hpp"

// Images through ITK's readers and writers.
namespace skiagram {

// The size, place and stored type, with no values yet. Throws InputError.
Image read_header(itk::ImageIOBase& io, const std::filesystem::path& file);

// Fills `target`, which is as large as the header says. Throws InputError.
void read_values(itk::ImageIOBase& io, const std::filesystem::path& file, std::span<std::uint8_t> target);

// Throws RunError.
void write_with(itk::ImageIOBase& io, const std::filesystem::path& file, const Image& image);

}  // namespace skiagram
