#pragma once

#include <cstdint>
#include <numbers>

#include "engine/core/frame.hpp"

namespace skiagram {

// Each shape just fits the cube [-1, 1]^3, and a frame stretches, turns and places it. The cylinder's axis
// is z.
enum class Shape : std::uint8_t { box, ellipsoid, cylinder };

template <class T>
SKIAGRAM_HD bool contains(Shape shape, Vector3<T> p) {
  const Vector3<T> square = p * p;
  if (shape == Shape::ellipsoid) return square.x + square.y + square.z <= 1;
  if (shape == Shape::cylinder) return square.x + square.y <= 1 && square.z <= 1;
  return square.x <= 1 && square.y <= 1 && square.z <= 1;
}

inline double unit_volume(Shape shape) {
  if (shape == Shape::ellipsoid) return 4 * std::numbers::pi / 3;
  return shape == Shape::cylinder ? 2 * std::numbers::pi : 8;
}

// The smallest axis-aligned box round the placed shape.
inline Bounds bounds_of(Shape shape, const Frame& frame) {
  Vec3 half;
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 reach = absolute({frame.x[axis], frame.y[axis], frame.z[axis]});
    half[axis] = reach.x + reach.y + reach.z;
    if (shape == Shape::ellipsoid) half[axis] = length(reach);
    if (shape == Shape::cylinder) half[axis] = std::hypot(reach.x, reach.y) + reach.z;
  }
  return Bounds::around(frame.origin, half);
}

}  // namespace skiagram
