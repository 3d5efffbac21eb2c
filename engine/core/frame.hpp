#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/core/fast_math.hpp"
#include "engine/core/units.hpp"
#include "engine/core/vec3.hpp"

namespace skiagram {

// An affine map, as the images of the three axes and of the origin.
struct Frame {
  Vec3 x{1, 0, 0};
  Vec3 y{0, 1, 0};
  Vec3 z{0, 0, 1};
  Vec3 origin;

  bool operator==(const Frame&) const = default;

  Vec3 vector(Vec3 v) const { return x * v.x + y * v.y + z * v.z; }
  Vec3 point(Vec3 p) const { return vector(p) + origin; }
  double determinant() const { return dot(x, cross(y, z)); }

  // Applies `inner` first.
  Frame operator*(const Frame& inner) const {
    return {vector(inner.x), vector(inner.y), vector(inner.z), point(inner.origin)};
  }

  Frame inverse() const {
    const Vec3 a = cross(y, z) / determinant();
    const Vec3 b = cross(z, x) / determinant();
    const Vec3 c = cross(x, y) / determinant();
    return {{a.x, b.x, c.x},
            {a.y, b.y, c.y},
            {a.z, b.z, c.z},
            -Vec3{dot(a, origin), dot(b, origin), dot(c, origin)}};
  }

  static Frame translation(Vec3 by) { return {.origin = by}; }
  static Frame scaling(Vec3 by) { return {{by.x, 0, 0}, {0, by.y, 0}, {0, 0, by.z}, {}}; }

  // About the fixed x axis, then y, then z, each right-handed.
  static Frame rotation(Vec3 degrees) {
    const Vec3 a = degrees * units::kRadiansPerDegree;
    const Frame about_x{{1, 0, 0}, {0, std::cos(a.x), std::sin(a.x)}, {0, -std::sin(a.x), std::cos(a.x)}, {}};
    const Frame about_y{{std::cos(a.y), 0, -std::sin(a.y)}, {0, 1, 0}, {std::sin(a.y), 0, std::cos(a.y)}, {}};
    const Frame about_z{{std::cos(a.z), std::sin(a.z), 0}, {-std::sin(a.z), std::cos(a.z), 0}, {0, 0, 1}, {}};
    return about_z * about_y * about_x;
  }

  // Right-handed, about a unit vector.
  static Frame rotation(Vec3 axis, double degrees) {
    const double sin = std::sin(degrees * units::kRadiansPerDegree);
    const double cos = std::cos(degrees * units::kRadiansPerDegree);
    return {turned<double>({1, 0, 0}, axis, sin, cos),
            turned<double>({0, 1, 0}, axis, sin, cos),
            turned<double>({0, 0, 1}, axis, sin, cos),
            {}};
  }
};

// A Frame in the precision of transport.
struct FrameF {
  Vec3f x;
  Vec3f y;
  Vec3f z;
  Vec3f origin;

  static FrameF from(const Frame& f) {
    return {f.x.as<float>(), f.y.as<float>(), f.z.as<float>(), f.origin.as<float>()};
  }

  SKIAGRAM_HD Vec3f point(Vec3f p) const {
    using fast::multiply_add;
    return {multiply_add(x.x, p.x, multiply_add(y.x, p.y, multiply_add(z.x, p.z, origin.x))),
            multiply_add(x.y, p.x, multiply_add(y.y, p.y, multiply_add(z.y, p.z, origin.y))),
            multiply_add(x.z, p.x, multiply_add(y.z, p.y, multiply_add(z.z, p.z, origin.z)))};
  }

  SKIAGRAM_HD Vec3f vector(Vec3f v) const { return x * v.x + y * v.y + z * v.z; }
};

// An axis-aligned box; empty until it includes something.
struct Bounds {
  static constexpr double kFar = std::numeric_limits<double>::infinity();
  Vec3 low{kFar, kFar, kFar};
  Vec3 high{-kFar, -kFar, -kFar};

  static Bounds around(Vec3 centre, Vec3 half_size) { return {centre - half_size, centre + half_size}; }

  bool empty() const { return low.x > high.x; }
  Vec3 size() const { return high - low; }
  Vec3 centre() const { return (low + high) / 2; }
  Vec3 corner(int number) const {
    return {(number & 1) != 0 ? high.x : low.x, (number & 2) != 0 ? high.y : low.y,
            (number & 4) != 0 ? high.z : low.z};
  }

  void include(const Bounds& other) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], other.low[axis]);
      high[axis] = std::max(high[axis], other.high[axis]);
    }
  }

  bool overlaps(const Bounds& other) const {
    return low.x <= other.high.x && low.y <= other.high.y && low.z <= other.high.z && other.low.x <= high.x &&
           other.low.y <= high.y && other.low.z <= high.z;
  }

  // The smallest box round this one's image.
  Bounds mapped(const Frame& frame) const {
    const Vec3 half = size() / 2;
    return around(frame.point(centre()),
                  absolute(frame.x) * half.x + absolute(frame.y) * half.y + absolute(frame.z) * half.z);
  }
};

}  // namespace skiagram
