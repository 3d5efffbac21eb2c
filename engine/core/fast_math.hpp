#pragma once

#include <xmmintrin.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <numbers>
#include <type_traits>

#include "engine/core/host_device.hpp"

// Single-precision functions that map to one or two instructions on a GPU.
namespace skiagram::fast {

struct SinCos {
  float sin;
  float cos;
};

// a * b + c, rounded the same way at every call site on one kind of device.
SKIAGRAM_HD float multiply_add(float a, float b, float c) {
#ifdef __CUDA_ARCH__
  return __fmaf_rn(a, b, c);
#else
  return a * b + c;
#endif
}

// Of a positive, normal number.
SKIAGRAM_HD float log(float x) {
#ifdef __CUDA_ARCH__
  return __logf(x);
#else
  // The series of 2 artanh, on a fraction between the roots of 1/2 and 2. It has no branch and needs no call.
  const auto bits = std::bit_cast<std::int32_t>(x);
  const std::int32_t exponent = (bits - 0x3F3504F3) >> 23;
  const auto fraction = std::bit_cast<float>(bits - exponent * (1 << 23));
  const float s = (fraction - 1) / (fraction + 1);
  const float t = s * s;
  return static_cast<float>(exponent) * std::numbers::ln2_v<float> +
         s * (2 + t * (2.0F / 3 + t * (2.0F / 5 + t * (2.0F / 7))));
#endif
}

SKIAGRAM_HD float exp(float x) {
#ifdef __CUDA_ARCH__
  return __expf(x);
#else
  return std::exp(x);
#endif
}

// A division would spend four more instructions on divisors beyond 1e38.
SKIAGRAM_HD float reciprocal(float x) {
#ifdef __CUDA_ARCH__
  float result;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
#else
  return 1.0F / x;
#endif
}

SKIAGRAM_HD float inverse_sqrt(float x) {
#ifdef __CUDA_ARCH__
  return rsqrtf(x);
#else
  return 1.0F / std::sqrt(x);
#endif
}

// Both return `b` when `a` is NaN.
SKIAGRAM_HD float min(float a, float b) {
#ifdef __CUDA_ARCH__
  return fminf(a, b);
#else
  return a < b ? a : b;
#endif
}

SKIAGRAM_HD float max(float a, float b) {
#ifdef __CUDA_ARCH__
  return fmaxf(a, b);
#else
  return a > b ? a : b;
#endif
}

SKIAGRAM_HD float clamp(float x, float low, float high) {
  return min(max(x, low), high);
}

// Of pi * x, with an absolute error of 4e-7: enough for an azimuth, too coarse for aiming at pixels.
SKIAGRAM_HD SinCos sin_cos_pi(float x) {
#ifdef __CUDA_ARCH__
  const float angle = std::numbers::pi_v<float> * x;
  return {__sinf(angle), __cosf(angle)};
#else
  // Taylor's series within a quarter turn of the nearest half turn, which only changes the signs.
  constexpr float kRounder = 0x1.8p23F;
  const float half_turns = x + kRounder;
  const float sign = std::bit_cast<float>(0x3F800000U | std::bit_cast<std::uint32_t>(half_turns) << 31);
  const float a = std::numbers::pi_v<float> * (x - (half_turns - kRounder));
  const float t = a * a;
  return {
      sign * a *
          (1 + t * (-1.0F / 6 +
                    t * (1.0F / 120 + t * (-1.0F / 5040 + t * (1.0F / 362880 - t * (1.0F / 39916800)))))),
      sign * (1 + t * (-0.5F + t * (1.0F / 24 +
                                    t * (-1.0F / 720 + t * (1.0F / 40320 + t * (-1.0F / 3628800 +
                                                                                t * (1.0F / 479001600)))))))};
#endif
}

// Of pi * x, keeping its relative precision near zero.
SKIAGRAM_HD SinCos precise_sin_cos_pi(float x) {
#ifdef __CUDA_ARCH__
  SinCos result;
  sincospif(x, &result.sin, &result.cos);
  return result;
#else
  return sin_cos_pi(x);
#endif
}

SKIAGRAM_HD std::uint32_t bits_of(float x) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, &x, sizeof bits);
  return bits;
}

SKIAGRAM_HD float byte_as_float(std::uint32_t word, std::uint32_t byte) {
#ifdef __CUDA_ARCH__
  // Puts the byte under the exponent of 2^23, which spares the slow conversion unit.
  float raised;
  asm("prmt.b32 %0, %1, 0x4B000000, %2;" : "=f"(raised) : "r"(word), "r"(0x7440U + byte));
  return raised - 0x1p23F;
#else
  return static_cast<float>(word >> (8 * byte) & 0xFFU);
#endif
}

// Rounds down; a negative x gives an index beyond any array.
SKIAGRAM_HD std::uint32_t floor_index(float x) {
#ifdef __CUDA_ARCH__
  return static_cast<std::uint32_t>(__float2int_rd(x));
#else
  // The processor gives 2^31 for what is out of range.
  return static_cast<std::uint32_t>(_mm_cvtt_ss2si(_mm_set_ss(x))) - (x < 0.0F ? 1U : 0U);
#endif
}

// Rounds down into [0, count).
SKIAGRAM_HD std::uint32_t clamped_index(float x, std::uint32_t count) {
#ifdef __CUDA_ARCH__
  return ::min(__float2uint_rd(x), count - 1);
#else
  return static_cast<std::uint32_t>(clamp(x, 0.0F, static_cast<float>(count - 1)));
#endif
}

// a * b + c in 64 bits.
SKIAGRAM_HD std::uint64_t wide_multiply_add(std::uint32_t a, std::uint32_t b, std::uint32_t c = 0) {
#ifdef __CUDA_ARCH__
  std::uint64_t result;
  asm("mad.wide.u32 %0, %1, %2, %3;" : "=l"(result) : "r"(a), "r"(b), "l"(std::uint64_t{c}));
  return result;
#else
  return std::uint64_t{a} * b + c;
#endif
}

// How a table is read, so that the large ones do not push the small ones out of a card's nearest cache.
enum class Reads : std::uint8_t {
  often,
  now_and_then,  // too large to stay, but neighbours are read together
  at_random
};

// Reads a table that no kernel writes, in one transaction.
template <Reads kReads = Reads::often, class T>
SKIAGRAM_HD T load(const T* address) {
#ifdef __CUDA_ARCH__
  using Word = std::conditional_t<sizeof(T) == 16, uint4, std::conditional_t<sizeof(T) == 8, uint2, T>>;
  static_assert(alignof(T) == alignof(Word));
  const auto* source = reinterpret_cast<const Word*>(address);
  const Word word =
      kReads == Reads::often ? __ldg(source) : (kReads == Reads::at_random ? __ldcg(source) : __ldcs(source));
  T value;
  std::memcpy(&value, &word, sizeof value);
  return value;
#else
  return *address;
#endif
}

}  // namespace skiagram::fast
