#include "engine/analysis/dose.hpp"

#include <tbb/parallel_for.h>

#include <map>
#include <numeric>
#include <ranges>

#include "engine/core/text.hpp"

namespace skiagram {
namespace {

// Sets of regions by name, in the order in which the names first came.
class Groupings {
 public:
  void add(const std::string& name, std::uint32_t region) {
    const auto [entry, is_new] = index_.try_emplace(name, sets_.size());
    if (is_new) sets_.push_back({name, {}});
    std::vector<std::uint32_t>& regions = sets_[entry->second].regions;
    if (regions.empty() || regions.back() != region) regions.push_back(region);
  }

  std::vector<RegionSet> take() { return std::move(sets_); }

 private:
  std::map<std::string, std::size_t> index_;
  std::vector<RegionSet> sets_;
};

std::vector<DoseRow> rows_of(const std::vector<RegionSet>& sets, const RegionEnergies& energies,
                             std::span<const double> masses) {
  std::vector<DoseRow> rows;
  for (const RegionSet& set : sets) {
    rows.push_back({set.name, 0, energies.in(set.regions)});
    for (const std::uint32_t region : set.regions) rows.back().mass_g += masses[region];
  }
  return rows;
}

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

std::vector<std::array<double, 2>> DoseRow::histogram_curve() const {
  std::vector<std::array<double, 2>> points{{0, 100}};
  for (std::size_t percent = histogram_mgy.size() - 1; percent > 0; --percent)
    points.push_back({histogram_mgy[percent], static_cast<double>(percent)});
  return points;
}

void DoseTable::scale(double photons) {
  for (std::vector<DoseRow>* rows : {&bodies, &materials}) {
    for (DoseRow& row : *rows) {
      row.energy_kev = row.energy_kev * photons;
      for (float& dose : row.histogram_mgy) dose = static_cast<float>(dose * photons);
    }
  }
  surroundings_kev = surroundings_kev * photons;
  if (glandular) glandular->energy_kev = glandular->energy_kev * photons;
  if (!tissues) return;
  tissues->weighted_msv = tissues->weighted_msv * photons;
  for (TissueDose& tissue : tissues->tissues) tissue.mgy = tissue.mgy * photons;
}

std::vector<const DoseRow*> rows_to_plot(const DoseTable& table) {
  std::vector<const DoseRow*> rows;
  for (const DoseRow& row : table.bodies) {
    if (!row.histogram_mgy.empty() && row.energy_kev.mean > 0) rows.push_back(&row);
  }
  std::ranges::stable_sort(rows, std::greater{}, [](const DoseRow* row) { return row->dose_mgy().mean; });
  rows.resize(std::min<std::size_t>(rows.size(), 10));
  std::ranges::sort(rows);
  return rows;
}

double mean_voxel_error(const EstimateGrid& mgy, std::span<const float> masses) {
  const double energy = std::inner_product(masses.begin(), masses.end(), mgy.means.begin(), 0.0);
  return energy > 0 ? std::inner_product(masses.begin(), masses.end(), mgy.errors.begin(), 0.0) / energy : 1;
}

std::vector<RegionSet> body_sets(const Inventory& inventory) {
  Groupings bodies;
  for (std::uint32_t number = 1; number < inventory.regions.size(); ++number) {
    const Inventory::Region& region = inventory.regions[number];
    bodies.add(region.body, number);
    for (const auto part : std::views::split(region.part, kOrganSeparator)) {
      const std::string_view organ = trimmed({part.begin(), part.end()});
      if (!organ.empty()) bodies.add(region.body + "/" + std::string(organ), number);
    }
  }
  return bodies.take();
}

DoseTable tabulate_dose(const Scene& scene, const RegionEnergies& energies, std::span<const double> masses) {
  Groupings materials;
  for (std::uint32_t number = 1; number < scene.inventory.regions.size(); ++number)
    materials.add(scene.inventory.regions[number].material, number);
  return {rows_of(materials.take(), energies, masses), rows_of(body_sets(scene.inventory), energies, masses),
          energies.in(std::array<std::uint32_t, 1>{Matter::kSurroundings}),
          glandular_row(scene, energies, masses), tissue_doses(scene, energies, masses)};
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
