#pragma once

#include <cstdint>

#include "engine/geometry/chord.hpp"

namespace skiagram {

// Anticlockwise, seen from outside.
struct Triangle {
  Vec3f a;
  Vec3f b;
  Vec3f c;
};

// A box of a hierarchy that is stored depth first, so that walking it needs no stack.
struct alignas(16) MeshNode {
  static constexpr std::uint32_t kCountBits = 3;

  Vec3f low;
  std::uint32_t after;  // the first node that is not below this one
  Vec3f high;
  std::uint32_t leaf;  // its first triangle and, in the low bits, how many it has
};

// A closed surface, scaled to the cube [-1, 1]^3.
struct MeshView {
  const MeshNode* nodes;
  const Triangle* triangles;
  std::uint32_t node_count;

  // Calls visit(number) for each triangle in the boxes for which meets(low, high) holds.
  template <class Meets, class Visit>
  SKIAGRAM_HD void walk(Meets meets, Visit visit) const {
    for (std::uint32_t number = 0; number < node_count;) {
      // Looking for a leaf in a loop of its own lets a warp's lanes test their triangles together.
      std::uint32_t leaf = 0;
      while (leaf == 0 && number < node_count) {
        const MeshNode node = nodes[number];
        const bool is_met = meets(node.low, node.high);
        leaf = is_met ? node.leaf : 0;
        number = is_met ? number + 1 : node.after;
      }
      for (std::uint32_t i = 0; i < leaf % (1U << MeshNode::kCountBits); ++i)
        visit((leaf >> MeshNode::kCountBits) + i);
    }
  }

  // Calls visit(number, turn) for the triangles beyond a point along x: 1 where that ray leaves, and -1 where
  // it enters. Two triangles judge their common edge by the very same products, so no ray slips between them.
  template <class Visit>
  SKIAGRAM_HD void cross_along_x(Vec3f p, Visit visit) const {
    const auto turn_of = [](Vec3f a, Vec3f b) {
      if ((a.z > 0) == (b.z > 0)) return 0;
      return b.z > 0 ? static_cast<int>(a.y * b.z > b.y * a.z) : -static_cast<int>(b.y * a.z > a.y * b.z);
    };
    walk(
        [p](Vec3f low, Vec3f high) {
          return p.x <= high.x && p.y >= low.y && p.y <= high.y && p.z >= low.z && p.z <= high.z;
        },
        [&](std::uint32_t number) {
          const Vec3f a = triangles[number].a - p;
          const Vec3f b = triangles[number].b - p;
          const Vec3f c = triangles[number].c - p;
          const int turn = turn_of(a, b) + turn_of(b, c) + turn_of(c, a);
          if (turn == 0) return;
          if (fast::min(a.x, fast::min(b.x, c.x)) > 0 ||
              dot(a, cross(b - a, c - a)) * static_cast<float>(turn) > 0)
            visit(number, turn);
        });
  }

  // By the winding number, so that shells which overlap make one body.
  SKIAGRAM_HD bool contains(Vec3f p) const {
    int winding = 0;
    cross_along_x(p, [&winding](std::uint32_t /*number*/, int turn) { winding += turn; });
    return winding != 0;
  }

  // Where a ray next meets a triangle within a stretch, or else the stretch's end. Triangles count as a
  // little larger than they are: a crossing too many costs only time.
  SKIAGRAM_HD float next_crossing(Vec3f origin, Vec3f direction, Chord stretch) const {
    constexpr float kMargin = 1e-6F;
    constexpr float kOverhang = 0.01F;
    walk(
        [&](Vec3f low, Vec3f high) {
          Chord inside = stretch;
          inside.clip(origin, direction, low - Vec3f{kMargin, kMargin, kMargin},
                      high + Vec3f{kMargin, kMargin, kMargin});
          return inside.entry <= inside.exit;
        },
        [&](std::uint32_t number) {
          // Möller and Trumbore, 1997.
          const Triangle triangle = triangles[number];
          const Vec3f first = triangle.b - triangle.a;
          const Vec3f second = triangle.c - triangle.a;
          const Vec3f offset = origin - triangle.a;
          const Vec3f normal = cross(first, second);
          const float scale = fast::reciprocal(-dot(direction, normal));
          const Vec3f side = cross(offset, direction) * scale;
          const float u = dot(second, side);
          const float v = -dot(first, side);
          const float distance = dot(offset, normal) * scale;
          if (u >= -kOverhang && v >= -kOverhang && u + v <= 1 + kOverhang && distance > stretch.entry &&
              distance < stretch.exit)
            stretch.exit = distance;
        });
    return stretch.exit;
  }
};

}  // namespace skiagram
