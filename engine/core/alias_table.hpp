#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/core/fast_math.hpp"

namespace skiagram {

// Walker's alias method: a discrete distribution sampled with one random word and one read.
struct alignas(8) AliasSlot {
  std::uint32_t keep_below;
  std::uint32_t alias;
};

// The weights are not negative, and at least one is positive.
std::vector<AliasSlot> make_alias_table(std::span<const double> weights);

SKIAGRAM_HD std::uint32_t sample_alias(const AliasSlot* slots, std::uint32_t count, std::uint32_t word) {
  const std::uint64_t scaled = fast::wide_multiply_add(word, count);
  const auto index = static_cast<std::uint32_t>(scaled >> 32);
  const AliasSlot slot = fast::load(slots + index);
  return static_cast<std::uint32_t>(scaled) < slot.keep_below ? index : slot.alias;
}

}  // namespace skiagram
