#pragma once

#include <span>

namespace skiagram {

struct DisplayRange {
  float low = 0;
  float high = 0;
};

// The positive values' range, without the few extremes at either end. Zeros when there are none.
DisplayRange display_range(std::span<const float> values);

}  // namespace skiagram
