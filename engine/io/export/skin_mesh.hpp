#pragma once

#include <string>

#include "engine/analysis/skin_dose.hpp"

namespace skiagram {

// The open faces of the skin's voxels, anticlockwise from outside.
struct SkinFace {
  std::array<Vec3f, 4> corners;
  std::uint32_t point;
};

std::vector<SkinFace> faces_of(const SkinDose& skin);

// Binary PLY, with the dose and its colour at each corner. `to_file` is from the world.
std::string skin_ply(const SkinDose& skin, const Frame& to_file, const std::string& unit);

}  // namespace skiagram
