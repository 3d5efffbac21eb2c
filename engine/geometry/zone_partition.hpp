#pragma once

#include <vector>

#include "engine/core/vec3.hpp"

namespace skiagram {

// A box of cells, from `first` up to but not including `end`.
struct ZoneBox {
  Index3 first;
  Index3 end;
};

// Cuts a grid into the boxes that make Woodcock tracking cheapest, given each cell's highest attenuation
// in 1/mm. In an isotropic flux a box costs its volume times its majorant in tentative collisions, and a
// quarter of its area in entries (after Yue et al., ACM Trans. Graph. 29, 2010).
std::vector<ZoneBox> partition_into_zones(const std::vector<float>& attenuation, Index3 size, Vec3 cell_mm);

// Lets each zone reach into its neighbours as far as its majorant suits them too, so that photons cross
// fewer.
void widen_zones(std::vector<ZoneBox>& zones, const std::vector<float>& attenuation, Index3 size);

}  // namespace skiagram
