#pragma once

#include <filesystem>

#include "engine/materials/tabulated_substance.hpp"

namespace skiagram::mcgpu {

// A .mcgpu file, on any ascending grid of energies.
TabulatedSubstance read_material(const std::filesystem::path& file);

}  // namespace skiagram::mcgpu
