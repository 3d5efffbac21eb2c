#pragma once

#include <cstdint>

namespace skiagram {

// What fills a point of the scene.
struct alignas(8) Matter {
  static constexpr std::uint16_t kSurroundings = 0;

  float density = 0;                     // g/cm3; 0 is vacuum
  std::uint16_t material = 0;            // the row in the interaction tables
  std::uint16_t region = kSurroundings;  // the dose bin: one material in one body

  bool operator==(const Matter&) const = default;
};

// In g/cm3: lighter than lung, denser than any gas.
inline constexpr float kSolidDensity = 0.02F;

}  // namespace skiagram
