#pragma once

#include <numbers>

#include "engine/core/fast_math.hpp"

namespace skiagram {

// How one site's light or charge is shared among the pixels along one axis, in units of pixels.
struct Spread {
  // Beyond 3.5 sigma lies 0.05 % of it, which goes to the outermost pixels.
  static constexpr float kReach = 3.5F;

  float centre;
  float inverse_width;  // for erf
  std::int32_t first;
  std::int32_t last;

  Spread() = default;
  SKIAGRAM_HD Spread(float place, float sigma)
      : centre(place),
        inverse_width(fast::reciprocal(sigma * std::numbers::sqrt2_v<float>)),
        first(whole(place - kReach * sigma)),
        last(whole(place + kReach * sigma)) {}

  SKIAGRAM_HD bool reaches(std::int32_t pixel) const { return pixel >= first && pixel <= last; }

  // Of all pixels before this one.
  SKIAGRAM_HD float below(std::int32_t pixel) const {
    if (pixel <= first) return 0;
    return pixel > last ? 1 : 0.5F + 0.5F * std::erf((static_cast<float>(pixel) - centre) * inverse_width);
  }

  SKIAGRAM_HD float share(std::int32_t pixel) const {
    return reaches(pixel) ? below(pixel + 1) - below(pixel) : 0;
  }

 private:
  SKIAGRAM_HD static std::int32_t whole(float place) {
    return static_cast<std::int32_t>(std::floor(fast::clamp(place, -1e9F, 1e9F)));
  }
};

}  // namespace skiagram
