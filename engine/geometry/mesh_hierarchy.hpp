#pragma once

#include <vector>

#include "engine/geometry/mesh_view.hpp"

namespace skiagram {

struct MeshHierarchy {
  std::vector<MeshNode> nodes;
  std::vector<std::uint32_t> order;  // of the given triangles, as the leaves number them
};

// By the surface-area heuristic, with Embree.
MeshHierarchy build_hierarchy(const std::vector<Triangle>& triangles);

}  // namespace skiagram
