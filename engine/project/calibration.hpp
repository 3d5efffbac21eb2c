#pragma once

#include <vector>

#include "engine/project/project.hpp"

// From CT numbers to density and material.
namespace skiagram {

// The 24 tissues of Schneider, Bortfeld and Schlegel, Phys. Med. Biol. 45, 459 (2000).
const std::vector<Material>& schneider_materials();

// The same calibration as a curve that lists its materials. Its file, if it has one, must have been read. A
// curve that lists none takes the tissue that Schneider gives for the same density.
Calibration spelled_out(Calibration calibration);

// These need it spelled out.
double density_at(const Calibration& calibration, double ct_number);
std::size_t material_at(const Calibration& calibration, double ct_number);

}  // namespace skiagram
