#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "engine/core/host_device.hpp"

namespace skiagram {

// A mean per history and its standard error.
struct Estimate {
  double mean = 0;
  double error = 0;

  bool operator==(const Estimate&) const = default;
  SKIAGRAM_HD Estimate operator*(double factor) const { return {mean * factor, error * factor}; }
  SKIAGRAM_HD double relative_error() const { return mean > 0 ? error / mean : 0; }
};

inline Estimate independent_sum(Estimate a, Estimate b) {
  return {a.mean + b.mean, std::hypot(a.error, b.error)};
}

// From the sum of the histories' scores and of their squares. One history has an error of 100 %.
SKIAGRAM_HD Estimate estimate_from_moments(double sum, double sum_of_squares, double histories) {
  if (histories < 2) return {sum, sum};
  const double mean = sum / histories;
  const double variance = (sum_of_squares / histories - mean * mean) / (histories - 1);
  return {mean, variance > 0 ? std::sqrt(variance) : 0};
}

// History h belongs to group h % kGroups. The spread between groups gives an error that holds however
// often one history scores in a bin, and for any sum of bins.
inline constexpr std::uint32_t kGroups = 1024;

// How many histories each of some number of groups has had.
struct GroupSizes {
  std::vector<std::uint64_t> sizes;

  explicit GroupSizes(std::uint32_t count = kGroups) : sizes(count) {}

  void admit(std::uint64_t first_history, std::uint64_t histories) {
    const std::uint64_t count = sizes.size();
    for (std::uint64_t offset = 0; offset < count; ++offset)
      sizes[(first_history + offset) % count] += (histories + count - 1 - offset) / count;
  }
};

template <class SizeOfGroup, class SumOfGroup>
SKIAGRAM_HD Estimate estimate_from_groups(std::uint32_t count, SizeOfGroup size_of_group,
                                          SumOfGroup sum_of_group) {
  double sum = 0;
  double weighted_squares = 0;
  double histories = 0;
  double groups = 0;
  for (std::uint32_t group = 0; group < count; ++group) {
    if (size_of_group(group) == 0) continue;
    const auto size = static_cast<double>(size_of_group(group));
    const double group_sum = sum_of_group(group);
    sum += group_sum;
    weighted_squares += group_sum * group_sum / size;
    histories += size;
    groups += 1;
  }
  if (histories == 0) return {};
  const double mean = sum / histories;
  if (groups < 2) return {mean, mean};
  const double variance = (weighted_squares / histories - mean * mean) / (groups - 1);
  return {mean, variance > 0 ? std::sqrt(variance) : 0};
}

template <class SumOfGroup>
SKIAGRAM_HD Estimate estimate_from_groups(const std::uint64_t* group_sizes, SumOfGroup sum_of_group) {
  return estimate_from_groups(
      kGroups, [group_sizes](std::uint32_t group) { return group_sizes[group]; }, sum_of_group);
}

}  // namespace skiagram
