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
  // atomicAdd would also provide for shared memory, where it cannot tell.
  asm volatile("red.global.add.u64 [%0], %1;" : : "l"(counter), "l"(amount));
#else
  std::atomic_ref(*counter).fetch_add(amount, std::memory_order_relaxed);
#endif
}

// `share` is the score as a fraction of the largest. A uniform `dither` makes the rounding unbiased.
SKIAGRAM_HD std::uint32_t counts_of(float share, float dither) {
#ifdef __CUDA_ARCH__
  return __float2uint_rz(__fmaf_rz(share, kFullScale, dither));
#else
  return static_cast<std::uint32_t>(double{share} * kFullScale + dither);
#endif
}

SKIAGRAM_HD void add_score(Counter* counter, float share, float dither) {
  if (const std::uint32_t counts = counts_of(share, dither); counts > 0) atomic_add(counter, counts);
}

// Adds all that one history gave to a bin to the bin's pair of counters: the sum, then the sum of squares.
SKIAGRAM_HD void add_moments(Counter* pair, float share, float dither) {
  add_score(pair, share, dither);
  add_score(pair + 1, share * share, dither);
}

// The same, for a tally so busy that a card's cache is the limit. It takes both counters in one request if
// two lanes bring them at once, so lanes work in twos.
SKIAGRAM_HD void add_moments_in_twos(Counter* pair, float share, float dither) {
#ifdef __CUDA_ARCH__
  const std::uint32_t sum = counts_of(share, dither);
  const std::uint32_t squares = counts_of(share * share, dither);
  if ((sum | squares) == 0) return;
  const unsigned active = __activemask();
  const unsigned lane = threadIdx.x % 32;
  const unsigned lower = active & ((1U << lane) - 1);
  const unsigned higher = active & (~1U << lane);
  const bool is_second = __popc(lower) % 2 == 1;
  const bool is_alone = !is_second && higher == 0;
  const int partner = is_alone ? lane : 31 - __clz(is_second ? lower : higher & (0U - higher));
  auto* const other =
      reinterpret_cast<Counter*>(__shfl_sync(active, reinterpret_cast<std::uintptr_t>(pair), partner));
  const std::uint32_t received = __shfl_sync(active, is_second ? sum : squares, partner);
  atomic_add(is_second ? other + 1 : pair, is_second ? received : sum);
  atomic_add(is_second || is_alone ? pair + 1 : other, is_second ? squares : received);
#else
  add_moments(pair, share, dither);
#endif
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
