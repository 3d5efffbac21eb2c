#pragma once

#include <filesystem>

#include "engine/photon/source/spectrum.hpp"

namespace skiagram::mcgpu {

// Rows of a bin's lower edge in eV and its weight. The first negative weight marks the last bin's upper edge.
Spectrum parse_spectrum(const std::filesystem::path& file, std::string_view text);

}  // namespace skiagram::mcgpu
