#pragma once

#include <atomic>
#include <cstdint>

#include "engine/core/host_device.hpp"

// Scores are added as integers, so a total does not depend on the order of its terms.
namespace skiagram {

using Counter = unsigned long long;  // the type that CUDA's 64-bit atomics take

// The largest score of one history, in counts.
inline constexpr float kFullScale = 0x1p20F;

SKIAGRAM_HD void atomic_add(Counter* counter, Counter amount) {
#ifdef __CUDA_ARCH__
  atomicAdd(counter, amount);
#else
  std::atomic_ref(*counter).fetch_add(amount, std::memory_order_relaxed);
#endif
}

// `share` is the score as a fraction of the largest. A uniform `dither` makes the rounding unbiased.
SKIAGRAM_HD void add_score(Counter* counter, float share, float dither) {
  const float counts = share * kFullScale;
  const auto whole = static_cast<std::uint32_t>(counts);
  const std::uint32_t rounded = whole + (counts - static_cast<float>(whole) > dither ? 1U : 0U);
  if (rounded > 0) atomic_add(counter, rounded);
}

// Adds all that one history gave to a bin to the bin's pair of counters: the sum, then the sum of squares.
SKIAGRAM_HD void add_moments(Counter* pair, float share, float dither) {
  add_score(pair, share, dither);
  add_score(pair + 1, share * share, dither);
}

// Reads counters as fractions of the largest score.
struct CounterView {
  static constexpr int kLowBits = 40;
  static constexpr Counter kLowMask = (Counter{1} << kLowBits) - 1;

  const Counter* low;
  const Counter* high;  // in units of 2^kLowBits; null until a carry

  SKIAGRAM_HD double operator[](std::uint64_t i) const {
    // Carries first, so that the rounding does not depend on when the array last did.
    const Counter upper = (low[i] >> kLowBits) + (high != nullptr ? high[i] : 0);
    return (static_cast<double>(upper) * 0x1p40 + static_cast<double>(low[i] & kLowMask)) / kFullScale;
  }
};

struct CarryCounters {
  Counter* low;
  Counter* high;

  SKIAGRAM_HD void operator()(std::uint64_t i) const {
    high[i] += low[i] >> CounterView::kLowBits;
    low[i] &= CounterView::kLowMask;
  }
};

}  // namespace skiagram
