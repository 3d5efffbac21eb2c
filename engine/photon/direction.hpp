#pragma once

#include "engine/core/random.hpp"

namespace skiagram {

// Turns a unit vector by the polar angle whose 1 - cos is `versine`, about a uniform azimuth. The frame has
// no branch and no singular direction (Duff et al., JCGT 6, 2017).
SKIAGRAM_HD Vec3f deflect(Vec3f d, float versine, Random& random) {
  const float sign = std::copysign(1.0F, d.z);
  const float a = -fast::reciprocal(sign + d.z);
  const float b = d.x * d.y * a;
  const Vec3f first{1 + sign * d.x * d.x * a, sign * b, -sign * d.x};
  const Vec3f second{b, sign + d.y * d.y * a, -d.y};
  const fast::SinCos azimuth = fast::sin_cos_pi(random.symmetric());
  const float sine = std::sqrt(versine * (2 - versine));
  const Vec3f turned = d * (1 - versine) + first * (sine * azimuth.cos) + second * (sine * azimuth.sin);
  return turned * fast::inverse_sqrt(dot(turned, turned));
}

SKIAGRAM_HD Vec3f isotropic_direction(Random& random) {
  return deflect({0, 0, 1}, 2 * random.uniform(), random);
}

}  // namespace skiagram
