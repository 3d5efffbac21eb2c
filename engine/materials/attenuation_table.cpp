#include "engine/materials/attenuation_table.hpp"

#include <tbb/parallel_for.h>

#include <numbers>

#include "engine/core/units.hpp"

namespace skiagram {

GaussPoints::GaussPoints(const EnergyGrid& grid, std::size_t bin)
    : below(std::lerp(grid.low_kev(bin), grid.high_kev(bin), (1 - std::numbers::inv_sqrt3) / 2)),
      above(grid.low_kev(bin) + grid.high_kev(bin) - below) {}

AttenuationTable::Line GaussPoints::line(double at_below, double at_above) const {
  // A steep line across a sliver would cancel away its own precision.
  const double slope = above - below > 2e-5 * above ? (at_above - at_below) / (above - below) : 0;
  return {static_cast<float>((at_below + at_above - slope * (below + above)) / 2), static_cast<float>(slope)};
}

AttenuationTable::AttenuationTable(const Substances& substances, const EnergyGrid& grid)
    : materials_(static_cast<std::uint32_t>(substances.size())),
      totals_(grid.bins() * materials_),
      scatterings_(totals_.size()) {
  tbb::parallel_for(std::size_t{0}, grid.bins(), [&](std::size_t bin) {
    const GaussPoints points(grid, bin);
    const auto fit = [&](double below, double above) {
      return points.line(below / units::kMmPerCm, above / units::kMmPerCm);
    };
    for (std::size_t material = 0; material < materials_; ++material) {
      const MassAttenuation below = substances[material]->attenuation(points.below);
      const MassAttenuation above = substances[material]->attenuation(points.above);
      totals_[bin * materials_ + material] = fit(below.total(), above.total());
      scatterings_[bin * materials_ + material] = {
          fit(below.compton, above.compton),
          fit(below.compton + below.rayleigh, above.compton + above.rayleigh)};
    }
  });
}

}  // namespace skiagram
