#pragma once

#include <filesystem>

#include "engine/photon/spectrum.hpp"

namespace skiagram::mcgpu {

// Rows of a bin's lower edge in eV and its weight. The first negative weight marks the last bin's upper edge.
Spectrum read_spectrum(const std::filesystem::path& file);

}  // namespace skiagram::mcgpu
