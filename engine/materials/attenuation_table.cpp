#include "engine/materials/attenuation_table.hpp"

#include <tbb/parallel_for.h>

#include <cmath>
#include <numbers>

#include "engine/core/units.hpp"

namespace skiagram {

AttenuationTable::AttenuationTable(const Substances& substances, const EnergyGrid& grid)
    : materials_(static_cast<std::uint32_t>(substances.size())),
      totals_(grid.bins() * materials_),
      scatterings_(totals_.size()) {
  tbb::parallel_for(std::size_t{0}, grid.bins(), [&](std::size_t bin) {
    // A line through the two Gauss points has no mean error over the bin, and never touches an edge.
    const double middle = (grid.low_kev(bin) + grid.high_kev(bin)) / 2;
    const double offset = (grid.high_kev(bin) - middle) * std::numbers::inv_sqrt3;
    const auto fit = [&](double below, double above) {
      // A steep line across a sliver would cancel away its own precision.
      const double slope = offset > 1e-5 * middle ? (above - below) / (2 * offset) : 0;
      return Line{static_cast<float>(((below + above) / 2 - slope * middle) / units::kMmPerCm),
                  static_cast<float>(slope / units::kMmPerCm)};
    };
    for (std::size_t material = 0; material < materials_; ++material) {
      const MassAttenuation below = substances[material]->attenuation(middle - offset);
      const MassAttenuation above = substances[material]->attenuation(middle + offset);
      totals_[bin * materials_ + material] = fit(below.total(), above.total());
      scatterings_[bin * materials_ + material] = {
          fit(below.compton, above.compton),
          fit(below.compton + below.rayleigh, above.compton + above.rayleigh)};
    }
  });
}

}  // namespace skiagram
