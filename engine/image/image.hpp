#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/core/frame.hpp"
#include "engine/image/value_type.hpp"

namespace skiagram {

// A box of values and its place, as volume files hold them.
struct Image {
  Index3 size;
  Frame to_world;  // LPS in mm, from coordinates in which voxel i spans [i, i + 1]
  ValueType type = ValueType::uint8;
  std::vector<std::uint8_t> bytes;  // x fastest

  static Image blank(Index3 size, const Frame& to_world, ValueType type) {
    return {size, to_world, type, std::vector<std::uint8_t>(element_count(size) * bytes_each(type))};
  }
  static Image of_floats(Index3 size, const Frame& to_world, std::span<const float> values,
                         double factor = 1);

  template <class T>
  std::span<T> values() {
    return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
  }
  template <class T>
  std::span<const T> values() const {
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }

  // Calls act(values), as a span of the image's own type.
  template <class Act>
  decltype(auto) visit(Act act) const {
    if (type == ValueType::int16) return act(values<std::int16_t>());
    if (type == ValueType::uint16) return act(values<std::uint16_t>());
    return type == ValueType::float32 ? act(values<float>()) : act(values<std::uint8_t>());
  }

  Vec3 spacing_mm() const { return {length(to_world.x), length(to_world.y), length(to_world.z)}; }
  Frame direction() const {
    return {normalized(to_world.x), normalized(to_world.y), normalized(to_world.z), {}};
  }
  Vec3 origin_mm() const { return to_world.point({0.5, 0.5, 0.5}); }
  Vec3 centre_mm() const { return to_world.point(size.as<double>() / 2); }
};

// `origin_mm` is the centre of the first voxel, as in every file format.
inline Frame voxel_frame(const Frame& direction, Vec3 spacing_mm, Vec3 origin_mm) {
  return Frame::translation(origin_mm) * direction * Frame::scaling(spacing_mm) *
         Frame::translation({-0.5, -0.5, -0.5});
}

// How a file's values become true ones.
struct Encoding {
  bool is_big_endian = false;
  double slope = 1;
  double intercept = 0;
};

// From any type to one of those in memory.
Image decoded(Image stored, const Encoding& encoding);

struct ImageStatistics {
  double min = INFINITY;
  double max = -INFINITY;
  double sum = 0;
  bool is_whole = true;
  std::uint64_t not_finite = 0;  // these are left out of the rest
  std::uint64_t first_not_finite = UINT64_MAX;
};

ImageStatistics statistics_of(const Image& image);

}  // namespace skiagram
