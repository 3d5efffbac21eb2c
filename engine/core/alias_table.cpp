#include "engine/core/alias_table.hpp"

#include <numeric>

namespace skiagram {

std::vector<AliasSlot> make_alias_table(std::span<const double> weights) {
  const double mean = std::reduce(weights.begin(), weights.end()) / static_cast<double>(weights.size());
  std::vector<AliasSlot> slots;
  std::vector<double> fill;
  std::vector<std::uint32_t> under;
  std::vector<std::uint32_t> over;
  for (std::uint32_t i = 0; i < weights.size(); ++i) {
    slots.push_back({UINT32_MAX, i});
    fill.push_back(weights[i] / mean);
    (fill[i] < 1 ? under : over).push_back(i);
  }
  while (!under.empty() && !over.empty()) {
    const std::uint32_t taker = under.back();
    const std::uint32_t giver = over.back();
    under.pop_back();
    slots[taker] = {static_cast<std::uint32_t>(fill[taker] * 0x1p32), giver};
    fill[giver] = (fill[giver] + fill[taker]) - 1;
    if (fill[giver] < 1) {
      over.pop_back();
      under.push_back(giver);
    }
  }
  return slots;
}

}  // namespace skiagram
