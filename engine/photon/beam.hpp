#pragma once

#include "engine/core/frame.hpp"
#include "engine/core/random.hpp"

namespace skiagram {

// An isotropic source with an evenly bright, rectangular focal spot, behind a rectangular collimator.
struct Beam {
  struct Spot {
    float across = 0;
    float up = 0;
  };
  Vec3f source;
  Vec3f across;  // along the detector's rows
  Vec3f forward;
  Vec3f up;
  float spot_half_width;
  float spot_half_height;
  float half_width_turns;  // the half-angle across, divided by pi
  float sin_half_height;
  float tan_half_width;
  float tan_half_height;
  float solid_angle;

  SKIAGRAM_HD Spot sample_spot(Random& random) const {
    if (spot_half_width == 0 && spot_half_height == 0) return {};
    return {spot_half_width * random.symmetric(), spot_half_height * random.symmetric()};
  }

  SKIAGRAM_HD Vec3f point_of(Spot spot) const { return source + across * spot.across + up * spot.up; }

  // Uniform in azimuth and height is uniform on the sphere; rejection then straightens the upper and lower
  // edges. Precise sines keep micrometre pixels evenly lit.
  SKIAGRAM_HD Vec3f sample_direction(Random& random) const {
    for (;;) {
      const fast::SinCos azimuth = fast::precise_sin_cos_pi(half_width_turns * random.symmetric());
      const float height = sin_half_height * random.symmetric();
      const float level = std::sqrt(1 - height * height);
      const float depth = level * azimuth.cos;
      if (std::abs(height) <= tan_half_height * std::abs(depth)) {
        return across * (level * azimuth.sin) + forward * depth + up * height;
      }
    }
  }
};

}  // namespace skiagram
