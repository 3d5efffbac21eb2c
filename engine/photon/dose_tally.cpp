#include "engine/photon/dose_tally.hpp"

#include <algorithm>
#include <array>

namespace skiagram {
namespace {

// A photon often comes back to a large voxel, which only groups account for. It seldom comes back to a
// small one, and there groups would not fit in memory.
constexpr std::uint64_t kMostGroupedVoxels = 4096;

std::uint64_t voxel_count(const Scene& scene) {
  return scene.dose_grid ? element_count(scene.dose_grid->size) : 0;
}

std::uint64_t voxel_counters_needed(const Scene& scene) {
  return voxel_count(scene) * (voxel_count(scene) <= kMostGroupedVoxels ? kGroups : 2);
}

std::uint64_t odd_counters_needed(const Scene& scene) {
  return scene.has_skin_map() ? voxel_count(scene) : 0;
}

std::uint64_t region_counters_needed(const Scene& scene) {
  return scene.project.dose.by_material ? (scene.inventory.regions.size() + DoseScorer::ledger_bins) * kGroups
                                        : 0;
}

}  // namespace

Estimate RegionEnergies::in(std::span<const std::uint32_t> regions) const {
  std::vector<Term> terms;
  for (const std::uint32_t region : regions) terms.push_back({region, 1});
  return weighted(terms);
}

Estimate RegionEnergies::weighted(std::span<const Term> terms) const {
  const CounterView counters = counters_.view();
  const auto sum_of_group = [&](std::uint64_t group) {
    double sum = 0;
    for (const auto& [region, weight] : terms)
      sum += weight * counters[group * (regions_ + DoseScorer::ledger_bins) + region];
    return sum;
  };
  return estimate_from_groups(group_sizes_.data(), sum_of_group) * highest_kev_;
}

Estimate RegionEnergies::ledger(DoseScorer::Ledger entry) const {
  return in(std::array{regions_ + entry});
}

std::uint64_t DoseTally::bytes_needed(const Scene& scene) {
  return (voxel_counters_needed(scene) + odd_counters_needed(scene) + region_counters_needed(scene)) *
             sizeof(Counter) +
         voxel_count(scene) * 2 * sizeof(float);
}

void DoseTally::reset(const Device& device, const Scene& scene) {
  device_ = device;
  highest_kev_ = scene.source->highest_kev();
  histories_ = 0;
  group_sizes_ = GroupSizes();
  by_region_.reset(device, region_counters_needed(scene));
  by_voxel_.reset(device, voxel_counters_needed(scene));
  odd_by_voxel_.reset(device, odd_counters_needed(scene));

  layout_ = {};
  layout_.regions = static_cast<std::uint32_t>(scene.inventory.regions.size());
  layout_.keeps_balance = scene.project.dose.by_material && scene.project.dose.energy_balance;
  if (const auto& grid = scene.dose_grid) {
    if (voxel_count(scene) <= kMostGroupedVoxels)
      layout_.grouped_voxels = static_cast<std::uint32_t>(voxel_count(scene));
    // The same expression as a volume's own, so that energy lands in the voxel whose matter was hit.
    layout_.to_voxels = FrameF::from(grid->lattice_to_world.inverse() * scene.geometry->tracking_to_world());
    layout_.first_voxel = grid->first;
    layout_.size = grid->size;
  }
}

DoseScorer DoseTally::admit(std::uint64_t first_history, std::uint64_t histories) {
  histories_ += histories;
  group_sizes_.admit(first_history, histories);
  DoseScorer scorer = layout_;
  scorer.by_region = by_region_.room_for(histories);
  scorer.by_voxel = by_voxel_.room_for(histories);
  scorer.odd_by_voxel = odd_by_voxel_.room_for(histories);
  return scorer;
}

RegionEnergies DoseTally::region_energies() const {
  RegionEnergies energies;
  energies.counters_ = by_region_.download();
  energies.group_sizes_ = group_sizes_.sizes;
  energies.regions_ = layout_.regions;
  energies.highest_kev_ = highest_kev_;
  return energies;
}

VoxelCounters DoseTally::voxel_counters() const {
  device_group_sizes_ = layout_.grouped_voxels > 0 ? Buffer<std::uint64_t>(device_, group_sizes_.sizes)
                                                   : Buffer<std::uint64_t>();
  return {by_voxel_.view(), element_count(layout_.size), static_cast<double>(histories_),
          device_group_sizes_.data()};
}

EstimateGrid DoseTally::voxel_energies(std::uint32_t binning) const {
  const Index3 size = binned(layout_.size, binning);
  const Buffer<float> means(device_, element_count(size));
  const Buffer<float> errors(device_, element_count(size));
  for_each(device_, element_count(size),
           DevelopEnergy{voxel_counters(), layout_.size, binning, size, highest_kev_, means.data(),
                         errors.data()});
  return {size, means.download(), errors.download()};
}

std::vector<VoxelEnergy> DoseTally::energies_in(const std::vector<std::uint64_t>& voxels) const {
  const Buffer<std::uint64_t> wanted(device_, voxels);
  const Buffer<VoxelEnergy> energies(device_, voxels.size());
  for_each(
      device_, voxels.size(),
      GatherEnergies{voxel_counters(), odd_by_voxel_.view(), highest_kev_, wanted.data(), energies.data()});
  return energies.download();
}

double DoseTally::mean_relative_error() const {
  const Pair sums =
      sum_pairs(device_, element_count(layout_.size), VoxelErrorAndMean{voxel_counters()}, scratch_sums_);
  return sums.second > 0 ? sums.first / sums.second : 1;
}

}  // namespace skiagram
