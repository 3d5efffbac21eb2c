#include "engine/materials/energy_grid.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace skiagram {

float energy_of_key(std::uint32_t key, int shift) {
  return std::bit_cast<float>(key << shift);
}

EnergyGrid::EnergyGrid(double lowest_kev, double highest_kev, const std::vector<double>& edges_kev)
    : highest_kev_(static_cast<float>(highest_kev)) {
  const auto lowest = static_cast<float>(lowest_kev);
  const std::uint32_t first_key = fast::bits_of(lowest) >> kKeyShift;
  const std::uint32_t last_key = fast::bits_of(highest_kev_) >> kKeyShift;

  bounds_kev_ = {lowest, std::numeric_limits<float>::infinity()};
  const auto cut_at = [&](float kev) {
    if (kev > lowest && kev < highest_kev_) bounds_kev_.push_back(kev);
  };
  for (std::uint32_t key = first_key; key <= last_key; ++key) cut_at(energy_of_key(key, kKeyShift));
  for (const double edge : edges_kev) cut_at(static_cast<float>(edge));
  std::ranges::sort(bounds_kev_);
  bounds_kev_.erase(std::ranges::unique(bounds_kev_).begin(), bounds_kev_.end());

  for (std::uint32_t key = first_key; key <= last_key; ++key) {
    const auto end = std::ranges::upper_bound(bounds_kev_, std::max(energy_of_key(key, kKeyShift), lowest));
    cells_.push_back({static_cast<std::uint32_t>(end - bounds_kev_.begin() - 1), *end});
  }
}

EnergyGrid::View EnergyGrid::view(Mirror& mirror) const {
  const float lowest = bounds_kev_.front();
  return {mirror(cells_), mirror(bounds_kev_), fast::bits_of(lowest) >> kKeyShift, lowest, highest_kev_};
}

}  // namespace skiagram
