#pragma once

#include "engine/geometry/matter.hpp"
#include "engine/materials/attenuation_table.hpp"

namespace skiagram {

// What a part of the detector is made of: a material, or MC-GPU's constant attenuation.
struct Attenuator {
  Matter matter;
  float constant_per_mm;

  SKIAGRAM_HD float per_mm(const AttenuationTable::View& table, std::uint32_t bin, float kev) const {
    return matter.density > 0 ? matter.density * table.total(matter.material, bin, kev) : constant_per_mm;
  }
};

// The share of photons that cross a focused grid without interacting, averaged over the strips' period (Day
// and Dance, Phys. Med. Biol. 28, 1983). What scatters or fluoresces in the grid is taken as lost.
struct AntiScatterGrid {
  bool stops_across;  // its strips run up the image
  bool stops_up;
  float period_mm;
  float strip_mm;
  float height_mm;
  float centre_x;  // on the panel, where the strips stand upright
  float centre_y;
  float lean_per_x;  // the slope of the strips for each mm from there
  float lean_per_y;
  Attenuator strip;
  Attenuator gap;

  // The direction is in the panel's local axes.
  SKIAGRAM_HD float transmission(const AttenuationTable::View& table, std::uint32_t bin, float kev, float x,
                                 float y, Vec3f direction) const {
    if (!stops_across && !stops_up) return 1;
    const float in_gap = gap.per_mm(table, bin, kev);
    const float excess = strip.per_mm(table, bin, kev) - in_gap;
    const float path = height_mm * fast::reciprocal(direction.y);
    float share = 1;
    if (stops_across)
      share *= one_layer(direction.x, direction.y, (x - centre_x) * lean_per_x, path, in_gap, excess);
    if (stops_up)
      share *= one_layer(direction.z, direction.y, (y - centre_y) * lean_per_y, path, in_gap, excess);
    return share;
  }

 private:
  // A ray drifts over whole periods, and a rest. As the grid shifts, the strip's overlap with that rest stays
  // at its least, rises evenly to its most, stays there, and falls again.
  SKIAGRAM_HD float one_layer(float sideways, float inwards, float lean, float path, float in_gap,
                              float excess) const {
    const float width = fast::min(strip_mm * std::sqrt(1 + lean * lean), period_mm);
    const float opening = period_mm - width;
    const float drift_per_mm = fast::max(std::abs(sideways - inwards * lean), 1e-9F);
    const float periods = std::floor(path * drift_per_mm * fast::reciprocal(period_mm));
    const float rest = path * drift_per_mm - periods * period_mm;
    const float depth_per_overlap = excess * fast::reciprocal(drift_per_mm);

    const float least = fast::max(rest - opening, 0);
    const float rise = fast::min(rest, width) - least;
    const float depth = depth_per_overlap * rise;
    const float at_most = fast::exp(-depth);
    const float on_slope = std::abs(depth) > 1e-2F ? (1 - at_most) * fast::reciprocal(depth) : 1 - depth / 2;
    return fast::exp(-in_gap * path - depth_per_overlap * (periods * width + least)) *
           (std::abs(opening - rest) + std::abs(width - rest) * at_most + 2 * rise * on_slope) *
           fast::reciprocal(period_mm);
  }
};

}  // namespace skiagram
