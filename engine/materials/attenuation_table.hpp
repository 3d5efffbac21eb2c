#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/materials/energy_grid.hpp"
#include "engine/materials/substance.hpp"

namespace skiagram {

using Substances = std::vector<std::shared_ptr<const Substance>>;

// Attenuation in 1/mm at a density of 1 g/cm3, linear in energy within each bin.
class AttenuationTable {
 public:
  struct alignas(8) Line {
    float at_zero;
    float per_kev;

    SKIAGRAM_HD float operator()(float kev) const { return fast::multiply_add(per_kev, kev, at_zero); }
  };

  // What is left of the total is photoelectric absorption.
  struct alignas(16) Scattering {
    Line compton;
    Line compton_and_rayleigh;
  };

  struct View {
    const Line* totals;  // apart from the rest, since most tentative collisions need no more
    const Scattering* scatterings;
    std::uint32_t materials;

    SKIAGRAM_HD float total(std::uint32_t material, std::uint32_t bin, float kev) const {
      return fast::load(totals + (bin * materials + material))(kev);
    }
    SKIAGRAM_HD Scattering scattering(std::uint32_t material, std::uint32_t bin) const {
      return fast::load(scatterings + (bin * materials + material));
    }
  };

  AttenuationTable(const Substances& substances, const EnergyGrid& grid);

  View view(Mirror& mirror) const { return {mirror(totals_), mirror(scatterings_), materials_}; }

 private:
  std::uint32_t materials_;
  std::vector<Line> totals_;
  std::vector<Scattering> scatterings_;
};

// A line through a bin's two Gauss points has no mean error over the bin, and never touches an edge.
struct GaussPoints {
  double below;
  double above;

  GaussPoints(const EnergyGrid& grid, std::size_t bin);
  AttenuationTable::Line line(double at_below, double at_above) const;
};

}  // namespace skiagram
