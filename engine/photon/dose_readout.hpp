#pragma once

#include <cstdint>

#include "engine/core/vec3.hpp"
#include "engine/tally/estimate.hpp"
#include "engine/tally/fixed_point.hpp"
#include "engine/tally/pair_sum.hpp"

// Turns the counters of a dose grid into numbers, on the device that holds them.
namespace skiagram {

struct VoxelCounters {
  CounterView counters;
  std::uint64_t voxels;
  double histories;
  const std::uint64_t* group_sizes;  // null when the counters are moments

  SKIAGRAM_HD Estimate estimate(std::uint64_t voxel) const {
    if (group_sizes == nullptr)
      return estimate_from_moments(counters[2 * voxel], counters[2 * voxel + 1], histories);
    return estimate_from_groups(group_sizes,
                                [&](std::uint32_t group) { return counters[group * voxels + voxel]; });
  }
};

// Sums blocks of `binning` voxels a side. Their errors are added as if independent, which is exact only
// without binning.
struct DevelopEnergy {
  VoxelCounters counters;
  Index3 size;
  std::uint32_t binning;
  Index3 binned_size;
  double unit;
  float* means;
  float* errors;

  SKIAGRAM_HD void operator()(std::uint64_t block) const {
    const Index3 first = grid_index(block, binned_size) * binning;
    double mean = 0;
    double variance = 0;
    for_each_index(first, first + Index3{binning, binning, binning}, [&](Index3 voxel) {
      if (!within(voxel, size)) return;
      const Estimate estimate = counters.estimate(flat_index(voxel, size));
      mean += estimate.mean;
      variance += estimate.error * estimate.error;
    });
    means[block] = static_cast<float>(mean * unit);
    errors[block] = static_cast<float>(std::sqrt(variance) * unit);
  }
};

// Summed over all histories.
struct VoxelEnergy {
  double kev;
  double odd_kev;  // from the odd ones
  double variance;
};

struct GatherEnergies {
  VoxelCounters counters;
  CounterView odd;
  double unit;
  const std::uint64_t* voxels;
  VoxelEnergy* energies;

  SKIAGRAM_HD void operator()(std::uint64_t i) const {
    const Estimate sum = counters.estimate(voxels[i]) * (counters.histories * unit);
    energies[i] = {sum.mean, odd[voxels[i]] * unit, sum.error * sum.error};
  }
};

struct VoxelErrorAndMean {
  VoxelCounters counters;

  SKIAGRAM_HD Pair operator()(std::uint64_t voxel) const {
    const Estimate estimate = counters.estimate(voxel);
    return {estimate.error, estimate.mean};
  }
};

inline Index3 binned(Index3 size, std::uint32_t binning) {
  return (size + Index3{binning - 1, binning - 1, binning - 1}) / binning;
}

}  // namespace skiagram
