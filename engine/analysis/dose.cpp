#include "engine/analysis/dose.hpp"

#include <tbb/parallel_for.h>

#include <numeric>

#include <map>

namespace skiagram {
namespace {

// Sets of regions by name, in the order in which the names first came.
class Groupings {
 public:
  void add(const std::string& name, std::uint32_t region) {
    const auto [entry, is_new] = index_.try_emplace(name, sets_.size());
    if (is_new) sets_.push_back({name, {}});
    sets_[entry->second].regions.push_back(region);
  }

  std::vector<DoseRow> rows(const RegionEnergies& energies, std::span<const double> masses) const {
    std::vector<DoseRow> rows;
    for (const auto& [name, regions] : sets_) {
      rows.push_back({name, 0, energies.in(regions)});
      for (const std::uint32_t region : regions) rows.back().mass_g += masses[region];
    }
    return rows;
  }

 private:
  struct Set {
    std::string name;
    std::vector<std::uint32_t> regions;
  };

  std::map<std::string, std::size_t> index_;
  std::vector<Set> sets_;
};

std::optional<DoseRow> glandular_row(const Scene& scene, const RegionEnergies& energies,
                                     std::span<const double> masses) {
  if (scene.glandular->empty()) return std::nullopt;
  std::vector<double> fractions(masses.size());
  for (const Piece& piece : scene.geometry->layout().pieces) {
    for (const Matter matter : piece.matter) {
      if (matter.density > 0) fractions[matter.region] = scene.glandular->mass_fraction(matter.material);
    }
  }
  return DoseRow{"Glandular tissue", std::inner_product(masses.begin(), masses.end(), fractions.begin(), 0.0),
                 energies.ledger(DoseScorer::glandular)};
}

}  // namespace

DoseTable tabulate_dose(const Scene& scene, const RegionEnergies& energies, std::span<const double> masses) {
  const Inventory& inventory = scene.inventory;
  Groupings materials;
  Groupings bodies;
  for (std::uint32_t number = 1; number < inventory.regions.size(); ++number) {
    const Inventory::Region& region = inventory.regions[number];
    materials.add(region.material, number);
    bodies.add(region.body, number);
    if (!region.part.empty()) bodies.add(region.body + "/" + region.part, number);
  }
  return {materials.rows(energies, masses), bodies.rows(energies, masses),
          energies.in(std::array<std::uint32_t, 1>{Matter::kSurroundings}),
          glandular_row(scene, energies, masses)};
}

EstimateGrid dose_from_energy(EstimateGrid energies, std::span<const float> masses) {
  tbb::parallel_for(std::size_t{0}, masses.size(), [&](std::size_t i) {
    const double factor = masses[i] > 0 ? units::kMgyPerKevPerGram / masses[i] : 0;
    energies.means[i] = static_cast<float>(energies.means[i] * factor);
    energies.errors[i] = static_cast<float>(energies.errors[i] * factor);
  });
  return energies;
}

}  // namespace skiagram
