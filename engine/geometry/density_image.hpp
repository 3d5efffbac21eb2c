#pragma once

#include "engine/geometry/geometry.hpp"
#include "engine/image/image.hpp"

namespace skiagram {

// A whole scene at the centres of cubes, in g/cm3, with 0 for the surroundings. Throws InputError for a grid
// that is too large.
Image density_image(const Geometry& geometry, double spacing_mm);

}  // namespace skiagram
