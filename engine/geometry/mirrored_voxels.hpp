#pragma once

#include "engine/geometry/geometry.hpp"

namespace skiagram {

// A piece's voxels as a device reads them. A card gets two to a byte if there are at most 16 kinds, so that
// more of them stay in its cache.
Geometry::Voxels mirrored_voxels(const Piece& piece, Mirror& mirror);

}  // namespace skiagram
