#pragma once

#include "engine/photon/detector/surface.hpp"

namespace skiagram {

// Where a detector is, and its pixels.
struct Detector {
  using Hit = Surface<float>::Meeting;

  Surface<float> surface;
  float columns_per_mm;
  float rows_per_mm;
  std::uint32_t columns;
  std::uint32_t rows;
  // A virtual panel stops nothing, and counts the photons that have left the scene wherever their line
  // meets it, even behind them.
  bool is_virtual;
  bool among_bodies;  // photons can meet it before they leave the box round the bodies

  template <bool kMayCurve>
  SKIAGRAM_HD Hit intersect(Vec3f origin, Vec3f direction) const {
    const Hit hit = surface.meet<kMayCurve>(origin, direction);
    return (hit.distance >= 0 || is_virtual) && surface.holds(hit.x, hit.y) ? hit : Hit{};
  }

  // With their fractions.
  SKIAGRAM_HD float column_at(float x) const {
    return x * columns_per_mm + 0.5F * static_cast<float>(columns);
  }
  SKIAGRAM_HD float row_at(float y) const { return y * rows_per_mm + 0.5F * static_cast<float>(rows); }

  SKIAGRAM_HD std::uint32_t pixel_at(float x, float y) const {
    return fast::clamped_index(row_at(y), rows) * columns + fast::clamped_index(column_at(x), columns);
  }
};

}  // namespace skiagram
