#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/photon/dose_tally.hpp"

namespace skiagram {

// All per source photon.
struct DoseRow {
  std::string name;
  double mass_g = 0;
  Estimate energy_kev;

  Estimate dose_mgy() const {
    return mass_g > 0 ? energy_kev * (units::kMgyPerKevPerGram / mass_g) : Estimate{};
  }
};

struct DoseTable {
  std::vector<DoseRow> materials;  // within the bodies
  std::vector<DoseRow> bodies;     // a phantom is followed by its parts, as "body/part"
  Estimate surroundings_kev;
  std::optional<DoseRow> glandular;  // the mean glandular dose, if the bodies hold such tissue
};

DoseTable tabulate_dose(const Scene& scene, const RegionEnergies& energies, std::span<const double> masses);

// From keV to mGy. A voxel with no mass has no dose.
EstimateGrid dose_from_energy(EstimateGrid energies, std::span<const float> masses);

}  // namespace skiagram
