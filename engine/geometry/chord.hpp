#pragma once

#include "engine/geometry/shape.hpp"

namespace skiagram {

// Distances along a ray; empty unless entry < exit.
struct Chord {
  float entry;
  float exit;

  // Keeps the part where one coordinate lies between two planes.
  SKIAGRAM_HD void clip(float origin, float heading, float low, float high) {
    // A ray along a plane gives NaN for that plane, which min and max pass over.
    const float per_mm = fast::reciprocal(heading);
    const bool backwards = std::signbit(heading);
    entry = fast::max(((backwards ? high : low) - origin) * per_mm, entry);
    exit = fast::min(((backwards ? low : high) - origin) * per_mm, exit);
  }

  SKIAGRAM_HD void clip(Vec3f origin, Vec3f direction, Vec3f low, Vec3f high) {
    clip(origin.x, direction.x, low.x, high.x);
    clip(origin.y, direction.y, low.y, high.y);
    clip(origin.z, direction.z, low.z, high.z);
  }

  // Through the nearest approach, which keeps its precision far from a small ball.
  SKIAGRAM_HD void clip_to_unit_ball(Vec3f origin, Vec3f direction) {
    const float inverse_square = fast::reciprocal(dot(direction, direction) + 1e-30F);
    const float nearest = -dot(origin, direction) * inverse_square;
    const Vec3f point = origin + direction * nearest;
    const float half = std::sqrt(fast::max(1 - dot(point, point), 0.0F) * inverse_square);
    entry = fast::max(nearest - half, entry);
    exit = fast::min(nearest + half, exit);
  }

  // The ray is in the unit shape's coordinates.
  SKIAGRAM_HD void clip(Shape shape, Vec3f origin, Vec3f direction) {
    if (shape == Shape::box) {
      clip(origin, direction, {-1, -1, -1}, {1, 1, 1});
    } else if (shape == Shape::ellipsoid) {
      clip_to_unit_ball(origin, direction);
    } else {
      clip_to_unit_ball({origin.x, origin.y, 0}, {direction.x, direction.y, 0});
      clip(origin.z, direction.z, -1, 1);
    }
  }
};

}  // namespace skiagram
