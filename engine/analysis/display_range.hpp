#pragma once

#include <span>

namespace skiagram {

struct DisplayRange {
  float low = 0;
  float high = 0;
};

// The positive values' range, without the few extremes at either end. Zeros when there are none.
DisplayRange display_range(std::span<const float> values);

// 1, 2 or 5 times a power of ten, so that an axis of this length has four to ten ticks.
double round_step(double range);

// The dose that the hottest 2 % of the absorbed energy exceeds. Weighting by energy keeps a few noisy
// voxels of air from setting the scale.
float reference_dose(std::span<const float> doses, std::span<const float> masses);

}  // namespace skiagram
