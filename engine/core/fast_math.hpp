#pragma once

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

SKIAGRAM_HD float log(float x) {
#ifdef __CUDA_ARCH__
  return __logf(x);
#else
  return std::log(x);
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
  const float angle = std::numbers::pi_v<float> * x;
#ifdef __CUDA_ARCH__
  return {__sinf(angle), __cosf(angle)};
#else
  return {std::sin(angle), std::cos(angle)};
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
  return __uint_as_float(__byte_perm(word, 0x4B000000U, 0x7440U + byte)) - 0x1p23F;
#else
  return static_cast<float>(word >> (8 * byte) & 0xFFU);
#endif
}

// Rounds down; a negative x gives an index beyond any array.
SKIAGRAM_HD std::uint32_t floor_index(float x) {
#ifdef __CUDA_ARCH__
  return static_cast<std::uint32_t>(__float2int_rd(x));
#else
  return x >= 0.0F && x < 2e9F ? static_cast<std::uint32_t>(x) : UINT32_MAX;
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

// Reads a table that no kernel writes, in one transaction. `kScattered` is for a large table read at
// random, which would only push the small ones out of the nearest cache.
template <bool kScattered = false, class T>
SKIAGRAM_HD T load(const T* address) {
#ifdef __CUDA_ARCH__
  using Word = std::conditional_t<sizeof(T) == 16, uint4, std::conditional_t<sizeof(T) == 8, uint2, T>>;
  static_assert(alignof(T) == alignof(Word));
  const auto* source = reinterpret_cast<const Word*>(address);
  const Word word = kScattered ? __ldcg(source) : __ldg(source);
  T value;
  std::memcpy(&value, &word, sizeof value);
  return value;
#else
  return *address;
#endif
}

}  // namespace skiagram::fast
