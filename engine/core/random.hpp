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
    const std::uint64_t first = std::uint64_t{0xD2511F53U} * counter.a;
    const std::uint64_t second = std::uint64_t{0xCD9E8D57U} * counter.c;
    counter = {
        static_cast<std::uint32_t>(second >> 32) ^ counter.b ^ key_low, static_cast<std::uint32_t>(second),
        static_cast<std::uint32_t>(first >> 32) ^ counter.d ^ key_high, static_cast<std::uint32_t>(first)};
    key_low += 0x9E3779B9U;
    key_high += 0xBB67AE85U;
  }
  return counter;
}

// One history's random numbers: xoshiro128+ (Blackman and Vigna, ACM TOMS 47, 2021), started by Philox.
class Random {
 public:
  Random() = default;
  SKIAGRAM_HD Random(std::uint64_t seed, std::uint32_t view, std::uint64_t history)
      : state_(
            philox({static_cast<std::uint32_t>(history), static_cast<std::uint32_t>(history >> 32), view, 0},
                   seed)) {}

  SKIAGRAM_HD std::uint32_t word() {
    const auto [a, b, c, d] = state_;
    const std::uint32_t mixed = d ^ b;
    state_ = {a ^ mixed, b ^ c ^ a, c ^ a ^ (b << 9), (mixed << 11) | (mixed >> 21)};
    return a + d;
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

  // Another stream, unrelated to how this one goes on.
  SKIAGRAM_HD Random branch() const {
    Random other;
    other.state_ = philox(state_, 0);
    return other;
  }

  // In [0, 1), for rounding. It does not advance the stream, so a tally never changes a history.
  SKIAGRAM_HD float dither() const { return to_unit(state_.b + state_.c); }

  SKIAGRAM_HD static float to_unit(std::uint32_t word) { return static_cast<float>(word) * kUnit; }

 private:
  // Just under 2^-32, since the largest words round up to 2^32.
  static constexpr float kUnit = 0x1.fffffep-33F;
  RandomWords state_{};
};

// Point `index` of the R3 sequence (Roberts, 2018), which fills the unit cube evenly at every length.
SKIAGRAM_HD Vec3f quasi_random_point(std::uint32_t index) {
  constexpr std::uint32_t kHalf = 0x80000000U;
  return {Random::to_unit(kHalf + index * 0xD1B54A33U), Random::to_unit(kHalf + index * 0xABC98389U),
          Random::to_unit(kHalf + index * 0x8CB92BA7U)};
}

}  // namespace skiagram
