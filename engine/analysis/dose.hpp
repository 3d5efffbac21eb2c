#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/analysis/effective_dose.hpp"
#include "engine/photon/dose_tally.hpp"

namespace skiagram {

// All per source photon, until they are scaled.
struct DoseRow {
  static constexpr std::size_t kHistogramPoints = 101;

  std::string name;
  double mass_g = 0;
  Estimate energy_kev;

  // These are for bodies and their organs.
  std::optional<double> covered;  // the share of the mass that the primary beam reaches
  bool is_cut = false;            // by the edge of its CT, so that its dose is that of a part
  // The dose that 0, 1, ... 100 % of the volume gets or exceeds; empty if the dose grid does not hold it.
  std::vector<float> histogram_mgy;

  Estimate dose_mgy() const {
    return mass_g > 0 ? energy_kev * (units::kMgyPerKevPerGram / mass_g) : Estimate{};
  }

  // Without its body's.
  std::string short_name() const { return name.substr(name.find('/') + 1); }

  // Pairs of dose and percent, from no dose up. The hottest voxel, which is mostly noise, is left out.
  std::vector<std::array<double, 2>> histogram_curve() const;
};

struct DoseTable {
  std::vector<DoseRow> materials;  // within the bodies
  std::vector<DoseRow> bodies;     // each is followed by its parts or organs, as "body/part"
  Estimate surroundings_kev;
  std::optional<DoseRow> glandular;  // the mean glandular dose, if the bodies hold such tissue
  std::optional<TissueDoses> tissues;

  void scale(double photons);
};

struct RegionSet {
  std::string name;
  std::vector<std::uint32_t> regions;
};

// The ten bodies or organs of the highest dose that have histograms, in the table's order.
std::vector<const DoseRow*> rows_to_plot(const DoseTable& table);

// The voxels' relative errors, weighted by their energy.
double mean_voxel_error(const EstimateGrid& mgy, std::span<const float> masses);

// Those of DoseTable::bodies.
std::vector<RegionSet> body_sets(const Inventory& inventory);

DoseTable tabulate_dose(const Scene& scene, const RegionEnergies& energies, std::span<const double> masses);

// From keV to mGy. A voxel with no mass has no dose.
EstimateGrid dose_from_energy(EstimateGrid energies, std::span<const float> masses);

}  // namespace skiagram
