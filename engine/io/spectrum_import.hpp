#pragma once

#include <filesystem>

#include "engine/photon/source/spectrum.hpp"

namespace skiagram {

// A table, SpekPy's export or MC-GPU's .spc, told apart by their content. Only SpekPy's is absolute.
Spectrum import_spectrum(const std::filesystem::path& file);

}  // namespace skiagram
