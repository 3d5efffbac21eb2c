#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "engine/core/host_device.hpp"

namespace skiagram {

template <class T>
struct Vector3 {
  T x{};
  T y{};
  T z{};

  SKIAGRAM_HD T& operator[](int axis) { return axis == 0 ? x : (axis == 1 ? y : z); }
  SKIAGRAM_HD const T& operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
  bool operator==(const Vector3&) const = default;

  template <class U>
  SKIAGRAM_HD Vector3<U> as() const {
    return {static_cast<U>(x), static_cast<U>(y), static_cast<U>(z)};
  }

  friend SKIAGRAM_HD Vector3 operator+(Vector3 a, Vector3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend SKIAGRAM_HD Vector3 operator-(Vector3 a, Vector3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend SKIAGRAM_HD Vector3 operator-(Vector3 a) { return {-a.x, -a.y, -a.z}; }
  friend SKIAGRAM_HD Vector3 operator*(Vector3 a, T s) { return {a.x * s, a.y * s, a.z * s}; }
  friend SKIAGRAM_HD Vector3 operator/(Vector3 a, T s) { return {a.x / s, a.y / s, a.z / s}; }
  friend SKIAGRAM_HD Vector3 operator*(Vector3 a, Vector3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
  friend SKIAGRAM_HD Vector3 operator/(Vector3 a, Vector3 b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
};

using Vec3 = Vector3<double>;
using Vec3f = Vector3<float>;
using Index3 = Vector3<std::uint32_t>;

template <class T>
SKIAGRAM_HD T dot(Vector3<T> a, Vector3<T> b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
SKIAGRAM_HD Vector3<T> cross(Vector3<T> a, Vector3<T> b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Right-handedly about a unit vector, by the angle of this sine and cosine.
template <class T>
SKIAGRAM_HD Vector3<T> turned(Vector3<T> v, Vector3<T> axis, T sin, T cos) {
  const Vector3<T> along = axis * dot(axis, v);
  return along + (v - along) * cos + cross(axis, v) * sin;
}

inline double length(Vec3 v) {
  return std::sqrt(dot(v, v));
}
inline Vec3 normalized(Vec3 v) {
  return v / length(v);
}
inline Vec3 absolute(Vec3 v) {
  return {std::abs(v.x), std::abs(v.y), std::abs(v.z)};
}
inline double product(Vec3 v) {
  return v.x * v.y * v.z;
}
inline Vec3 to_vec3(const std::array<double, 3>& v) {
  return {v[0], v[1], v[2]};
}
inline std::array<double, 3> to_array(Vec3 v) {
  return {v.x, v.y, v.z};
}

// Grids are stored with x fastest.
SKIAGRAM_HD std::uint64_t element_count(Index3 size) {
  return std::uint64_t{size.x} * size.y * size.z;
}

SKIAGRAM_HD std::uint64_t flat_index(Index3 at, Index3 size) {
  return std::uint64_t{at.z * size.y + at.y} * size.x + at.x;
}

SKIAGRAM_HD Index3 grid_index(std::uint64_t flat, Index3 size) {
  const auto row = static_cast<std::uint32_t>(flat / size.x);
  return {static_cast<std::uint32_t>(flat % size.x), row % size.y, row / size.y};
}

SKIAGRAM_HD bool within(Index3 at, Index3 size) {
  return at.x < size.x && at.y < size.y && at.z < size.z;
}

// Visits every index from `first` up to, but not including, `end`.
template <class Visit>
SKIAGRAM_HD void for_each_index(Index3 first, Index3 end, Visit visit) {
  for (std::uint32_t z = first.z; z < end.z; ++z) {
    for (std::uint32_t y = first.y; y < end.y; ++y) {
      for (std::uint32_t x = first.x; x < end.x; ++x) visit(Index3{x, y, z});
    }
  }
}

}  // namespace skiagram
