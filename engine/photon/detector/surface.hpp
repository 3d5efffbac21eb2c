#pragma once

#include <cmath>

#include "engine/core/frame.hpp"

namespace skiagram {

inline constexpr float kNever = INFINITY;

// A detector's front: a rectangle, or one bent into an arc about an axis parallel to `up`. Places on it are
// in mm from its centre, x along the arc and y up.
template <class T>
struct Surface {
  using Vector = Vector3<T>;

  // Of a line with the surface carried on beyond its edges. The distance may be negative.
  struct Meeting {
    T distance = kNever;
    T x = 0;
    T y = 0;
  };

  Vector centre;
  Vector across;
  Vector normal;  // away from the source
  Vector up;
  T half_width;
  T half_height;
  T radius;  // 0 when flat

  bool operator==(const Surface&) const = default;

  // Flat, with its rows along x and its back towards +y.
  bool is_square() const {
    return radius == 0 && across.y == 0 && across.z == 0 && up.y == 0 && normal.y > 0;
  }

  SKIAGRAM_HD bool holds(T x, T y) const { return std::abs(x) <= half_width && std::abs(y) <= half_height; }

  // The sine and cosine of the arc up to `x`.
  SKIAGRAM_HD auto turn_at(T x) const {
    if constexpr (std::is_same_v<T, float>) {
      return fast::precise_sin_cos_pi(x / (radius * std::numbers::pi_v<float>));
    } else {
      return std::pair{std::sin(x / radius), std::cos(x / radius)};
    }
  }

  SKIAGRAM_HD Vector point(T x, T y) const {
    if (radius == 0) return centre + across * x + up * y;
    const auto [sin, cos] = turn_at(x / 2);
    return centre + across * (2 * radius * sin * cos) - normal * (2 * radius * sin * sin) + up * y;
  }

  SKIAGRAM_HD Vector normal_at(T x) const {
    if (radius == 0) return normal;
    const auto [sin, cos] = turn_at(x);
    return across * sin + normal * cos;
  }

  // In the axes of the place at `x`: along the arc, into the panel, and up.
  SKIAGRAM_HD Vector local(Vector direction, T x) const {
    const Vector flat{dot(direction, across), dot(direction, normal), dot(direction, up)};
    if (radius == 0) return flat;
    const auto [sin, cos] = turn_at(x);
    return {flat.x * cos - flat.y * sin, flat.x * sin + flat.y * cos, flat.z};
  }

  // How far a point is in front of the surface carried on beyond its edges.
  SKIAGRAM_HD T clearance(Vector place) const {
    const T depth = dot(place - centre, normal);
    const T side = dot(place - centre, across);
    return radius == 0 ? -depth : radius - std::sqrt(side * side + (depth + radius) * (depth + radius));
  }

  // Only where the line enters the front.
  template <bool kMayCurve = true>
  SKIAGRAM_HD Meeting meet(Vector origin, Vector direction) const {
    const Vector offset = origin - centre;
    const T approach = dot(direction, normal);
    const T depth = dot(offset, normal);
    if (!kMayCurve || radius == 0) [[likely]] {
      const T distance = -depth / approach;
      const Vector point = offset + direction * distance;
      return {approach > T(1e-9) ? distance : kNever, dot(point, across), dot(point, up)};
    }
    const T side = dot(offset, across);
    const T drift = dot(direction, across);
    const T a = drift * drift + approach * approach;
    const T b = side * drift + (depth + radius) * approach;
    const T discriminant = b * b - a * (side * side + depth * (depth + 2 * radius));
    if (discriminant <= 0) return {};
    const T distance = (std::sqrt(discriminant) - b) / a;
    return {distance, radius * std::atan2(side + drift * distance, depth + radius + approach * distance),
            dot(offset + direction * distance, up)};
  }
};

// `frame` must keep lengths. What rounding leaves of a zero is cleared, so that a panel square to the beam is
// exactly so.
template <class T>
Surface<T> seen_from(const Frame& frame, const Surface<double>& surface) {
  const Frame inward = frame.inverse();
  const auto clean = [](Vec3 v, double least) {
    for (int axis = 0; axis < 3; ++axis) v[axis] = std::abs(v[axis]) < least ? 0 : v[axis];
    return v.as<T>();
  };
  return {clean(inward.point(surface.centre), 1e-9),
          clean(inward.vector(surface.across), 1e-12),
          clean(inward.vector(surface.normal), 1e-12),
          clean(inward.vector(surface.up), 1e-12),
          static_cast<T>(surface.half_width),
          static_cast<T>(surface.half_height),
          static_cast<T>(surface.radius)};
}

}  // namespace skiagram
