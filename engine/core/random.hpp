#pragma once

#include <cstdint>

#include <array>

#include "engine/core/fast_math.hpp"
#include "engine/core/vec3.hpp"

namespace skiagram {

struct RandomWords {
  std::uint32_t a;
  std::uint32_t b;
  std::uint32_t c;
  std::uint32_t d;
};

// Philox4x32-7 (Salmon, Moraes, Dror and Shaw, SC 2011): a keyed permutation of a 128-bit counter.
SKIAGRAM_HD RandomWords philox(RandomWords counter, std::uint64_t key) {
  auto key_low = static_cast<std::uint32_t>(key);
  auto key_high = static_cast<std::uint32_t>(key >> 32);
  for (int round = 0; round < 7; ++round) {
    const std::uint64_t first = fast::wide_multiply_add(counter.a, 0xD2511F53U);
    const std::uint64_t second = fast::wide_multiply_add(counter.c, 0xCD9E8D57U);
    counter = {
        static_cast<std::uint32_t>(second >> 32) ^ counter.b ^ key_low, static_cast<std::uint32_t>(second),
        static_cast<std::uint32_t>(first >> 32) ^ counter.d ^ key_high, static_cast<std::uint32_t>(first)};
    key_low += 0x9E3779B9U;
    key_high += 0xBB67AE85U;
  }
  return counter;
}

// One history's random numbers: D. B. Thomas's multiply-with-carry generator MWC64X, started by Philox. Its
// period is 2^63, so even among 1e12 histories only one in 1e5 shares a number with another, and then out of
// step.
class Random {
 public:
  Random() = default;
  SKIAGRAM_HD Random(std::uint64_t seed, std::uint32_t view, std::uint64_t history)
      : Random(
            philox({static_cast<std::uint32_t>(history), static_cast<std::uint32_t>(history >> 32), view, 0},
                   seed)) {}

  SKIAGRAM_HD std::uint32_t word() {
    const std::uint32_t mixed = value_ ^ carry_;
    const std::uint64_t next = fast::wide_multiply_add(value_, kMultiplier, carry_);
    value_ = static_cast<std::uint32_t>(next);
    carry_ = static_cast<std::uint32_t>(next >> 32);
    return mixed;
  }

  // In [0, 1), resolving 2^-32 near zero, where rare events are decided.
  SKIAGRAM_HD float uniform() { return to_unit(word()); }

  // In [-1, 1], equally fine on both sides of zero.
  SKIAGRAM_HD float symmetric() {
    return fast::multiply_add(static_cast<float>(static_cast<std::int32_t>(word())), 0x1p-31F, 0x1p-32F);
  }

  // With mean 1.
  SKIAGRAM_HD float exponential() {
    return -fast::log(fast::multiply_add(static_cast<float>(word()), kUnit, 0x1p-33F));
  }

  // Two independent ones, with mean 0 and deviation 1.
  SKIAGRAM_HD std::array<float, 2> normals() {
    const float radius = std::sqrt(2 * exponential());
    const fast::SinCos angle = fast::sin_cos_pi(symmetric());
    return {radius * angle.cos, radius * angle.sin};
  }

  // Another stream for each number, unrelated to how this one goes on.
  SKIAGRAM_HD Random branch(std::uint32_t number = 0) const {
    return Random(philox({value_, carry_, number, 1}, 0));
  }

  // In [0, 1), for rounding. It does not advance the stream, so a tally never changes a history.
  SKIAGRAM_HD float dither() const { return to_unit(value_); }

  SKIAGRAM_HD static float to_unit(std::uint32_t word) { return static_cast<float>(word) * kUnit; }

 private:
  SKIAGRAM_HD explicit Random(RandomWords words) : value_(words.a), carry_(words.b) {}

  static constexpr std::uint32_t kMultiplier = 4294883355U;
  // Just under 2^-32, since the largest words round up to 2^32.
  static constexpr float kUnit = 0x1.fffffep-33F;
  std::uint32_t value_ = 0;
  std::uint32_t carry_ = 0;
};

// Point `index` of the R3 sequence (Roberts, 2018), which fills the unit cube evenly at every length.
SKIAGRAM_HD Vec3f quasi_random_point(std::uint32_t index) {
  constexpr std::uint32_t kHalf = 0x80000000U;
  return {Random::to_unit(kHalf + index * 0xD1B54A33U), Random::to_unit(kHalf + index * 0xABC98389U),
          Random::to_unit(kHalf + index * 0x8CB92BA7U)};
}

}  // namespace skiagram
