#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/project/project.hpp"

namespace skiagram {

// The only body that is not hidden, or else the only CT, reference adult or anatomical phantom.
std::optional<std::size_t> patient_of(const Project& project);

// Ones and zeros over a slice, row by row.
struct SliceMask {
  std::uint32_t columns;
  std::uint32_t rows;
  std::array<double, 2> pixel_mm;
  std::vector<std::uint8_t> pixels;

  // Grows the ones, or the zeros, by about this much; by a pixel at least.
  void spread(std::uint8_t value, double mm);
};

// Half the density of water is where a CT puts the skin.
inline constexpr float kSkinLevel = 0.5F;

// All that the solid pixels surround, lungs included. In a CT, what is under 6 mm thick is taken for the
// couch, a blanket or a cable.
SliceMask outline_of(SliceMask solid, bool is_ct);

}  // namespace skiagram
