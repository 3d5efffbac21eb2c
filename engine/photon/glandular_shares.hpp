#pragma once

#include "engine/materials/interaction_tables.hpp"

namespace skiagram {

// The share of the energy left in each material that its glandular part takes: the part's mass fraction,
// weighted by energy absorption , as in AAPM TG-195.
class GlandularShares {
 public:
  struct View {
    const float* shares;  // by energy bin and material; null if no material has any
  };

  // The mass fractions go with the substances. `gland` is null if they are all zero.
  GlandularShares(const Substances& substances, std::vector<double> mass_fractions, const Substance* gland,
                  const EnergyGrid& grid);

  bool empty() const { return shares_.empty(); }
  double mass_fraction(std::size_t material) const { return mass_fractions_.at(material); }
  View view(Mirror& mirror) const { return {empty() ? nullptr : mirror(shares_)}; }

 private:
  std::vector<double> mass_fractions_;
  std::vector<float> shares_;
};

}  // namespace skiagram
