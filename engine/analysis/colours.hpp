#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>

// What the window's pictures and the report's have in common.
namespace skiagram {

using Rgb = std::array<std::uint8_t, 3>;

constexpr Rgb rgb_of(std::uint32_t hex) {
  return {static_cast<std::uint8_t>(hex >> 16), static_cast<std::uint8_t>(hex >> 8),
          static_cast<std::uint8_t>(hex)};
}

inline Rgb mixed(Rgb under, Rgb over, double share) {
  for (std::size_t i = 0; i < 3; ++i)
    under.at(i) = static_cast<std::uint8_t>(std::lround(std::lerp(under.at(i), over.at(i), share)));
  return under;
}

// `level` runs from 0 to 1.
inline Rgb blend(std::span<const std::uint32_t> stops, double level) {
  const double place = (level > 0 ? std::min(level, 1.0) : 0) * static_cast<double>(stops.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
  return mixed(rgb_of(stops[below]), rgb_of(stops[below + 1]), place - static_cast<double>(below));
}

// Lightness rises steadily along it, so it also reads in grey and with any colour vision.
inline Rgb heat_colour(double level) {
  static constexpr std::array<std::uint32_t, 6> kStops{0x141452, 0x5c1a8e, 0xb02f7a,
                                                       0xe95f3c, 0xfaaa22, 0xfdf79e};
  return blend(kStops, level);
}

// Skin that got next to nothing is grey, so that the body's shape shows.
inline Rgb skin_colour(double mgy, double peak_mgy) {
  const double level = peak_mgy > 0 ? mgy / peak_mgy : 0;
  return mixed(rgb_of(0xb9bcc4), heat_colour(level), std::min(level / 0.05, 1.0));
}

// Soft tissues get the widest part of the scale.
inline std::uint8_t grey_of_density(double density) {
  const double level = density < 0.85 ? 0.36 * std::sqrt(density / 0.85)
                                      : 0.36 + 0.64 * (1 - std::exp(-1.9 * (density - 0.85)));
  return static_cast<std::uint8_t>(std::lround(14 + 241 * level));
}

// For the lines of a plot, on a dark ground or a light one.
inline Rgb series_colour(std::size_t number) {
  static constexpr std::array<std::uint32_t, 10> kColours{0x4a9ce8, 0xe25c6e, 0x40b278, 0xde9e24, 0xa67be0,
                                                          0x2fb5b5, 0xe0803c, 0xd969c2, 0x8fa832, 0x8a93a3};
  return rgb_of(kColours.at(number % kColours.size()));
}

}  // namespace skiagram
