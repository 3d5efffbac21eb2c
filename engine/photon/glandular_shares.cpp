#include "engine/photon/glandular_shares.hpp"

#include <algorithm>

#include "engine/materials/energy_absorption.hpp"

namespace skiagram {

GlandularShares::GlandularShares(const Substances& substances, std::vector<double> mass_fractions,
                                 const Substance* gland, const EnergyGrid& grid)
    : mass_fractions_(std::move(mass_fractions)) {
  if (gland == nullptr) return;
  std::vector<double> energies(grid.bins());
  for (std::size_t bin = 0; bin < energies.size(); ++bin)
    energies[bin] = (grid.low_kev(bin) + grid.high_kev(bin)) / 2;
  const std::vector<double> of_gland = energy_absorption(*gland, energies);

  shares_.resize(energies.size() * substances.size());
  for (std::size_t material = 0; material < substances.size(); ++material) {
    if (mass_fractions_[material] == 0) continue;
    const std::vector<double> of_all = energy_absorption(*substances[material], energies);
    for (std::size_t bin = 0; bin < energies.size(); ++bin)
      shares_[bin * substances.size() + material] =
          static_cast<float>(mass_fractions_[material] * of_gland[bin] / of_all[bin]);
  }
}

}  // namespace skiagram
