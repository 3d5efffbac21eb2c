#pragma once

#include <cstdint>

#include "engine/core/fast_math.hpp"
#include "engine/core/vec3.hpp"

namespace skiagram {

inline constexpr float kNever = INFINITY;

// An ideal flat panel: it takes all the energy of every photon that meets its front.
struct Detector {
  struct Hit {
    float distance = kNever;
    std::uint32_t pixel = 0;
    float column = 0;  // with their fractions
    float row = 0;
  };

  Vec3f centre;
  Vec3f normal;  // away from the source
  Vec3f columns_per_mm;
  Vec3f rows_per_mm;
  float column_mm;
  float row_mm;
  float distance_mm;  // from the source
  std::uint32_t columns;
  std::uint32_t rows;
  // A virtual panel stops nothing, and counts the photons that have left the scene wherever their line
  // meets it, even behind them.
  bool is_virtual;
  bool among_bodies;  // photons can meet it before they leave the box round the bodies

  // The signal of one photon, in both image modes.
  SKIAGRAM_HD static float response(float kev) { return kev; }

  SKIAGRAM_HD float width_mm() const { return column_mm * static_cast<float>(columns); }
  SKIAGRAM_HD float height_mm() const { return row_mm * static_cast<float>(rows); }

  SKIAGRAM_HD Hit intersect(Vec3f origin, Vec3f direction) const {
    const Vec3f offset = origin - centre;
    const float approach = dot(direction, normal);
    const float distance = -dot(offset, normal) * fast::reciprocal(approach);
    const Vec3f point = offset + direction * distance;
    const float u = dot(point, columns_per_mm) + 0.5F * static_cast<float>(columns);
    const float v = dot(point, rows_per_mm) + 0.5F * static_cast<float>(rows);
    const std::uint32_t column = fast::floor_index(u);
    const std::uint32_t row = fast::floor_index(v);
    if (approach > 1e-9F && (distance >= 0 || is_virtual) && column < columns && row < rows) {
      return {distance, row * columns + column, u, v};
    }
    return {};
  }
};

}  // namespace skiagram
