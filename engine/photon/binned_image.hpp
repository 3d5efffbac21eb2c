#pragma once

#include <cstdint>
#include <vector>

#include "engine/core/fast_math.hpp"

namespace skiagram {

// Scatter as it is tallied for an expected image: in bins that divide the detector evenly, row by row.
struct BinnedImage {
  std::uint32_t columns;
  std::uint32_t rows;
  std::vector<float> means;
  std::vector<float> errors;
};

// The two bins that a pixel is interpolated from; beyond the outermost centres the line goes on.
struct BetweenBins {
  std::uint32_t first = 0;
  double fraction = 0;

  SKIAGRAM_HD BetweenBins(std::uint32_t pixel, std::uint32_t pixels, std::uint32_t bins) {
    if (bins < 2) return;
    const double place = (pixel + 0.5) * bins / pixels - 0.5;
    first = fast::clamped_index(static_cast<float>(place), bins - 1);
    fraction = place - first;
  }
  SKIAGRAM_HD double weight(std::uint32_t side) const { return side == 0 ? 1 - fraction : fraction; }
};

}  // namespace skiagram
