#pragma once

#include <string>
#include <vector>

#include "engine/image/image.hpp"

namespace skiagram {

// Outlines in parallel planes. One within another is a hole.
struct Structure {
  std::string name;
  std::vector<std::vector<Vec3>> contours;
};

// Structures overlap, so each label stands for a set of them.
struct StructureLabels {
  Image labels;                                   // of the type uint16
  std::vector<std::vector<std::size_t>> members;  // by label
};

// A voxel is in a structure if its centre is within the outlines of the nearest plane. Throws InputError if
// the planes are not parallel to the voxels' layers.
StructureLabels labels_from_contours(const std::vector<Structure>& structures, Index3 size,
                                     const Frame& to_world);

}  // namespace skiagram
