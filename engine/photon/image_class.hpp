#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "engine/core/host_device.hpp"

namespace skiagram {

// What happened to a photon before the detector. A fluorescence photon that scatters counts as multiple.
enum class ImageClass : std::uint8_t { primary, compton, rayleigh, fluorescence, multiple };
inline constexpr std::uint32_t kImageClasses = 5;

// Classes to be added together, a bit each.
using ClassSet = std::uint32_t;

constexpr ClassSet only(ImageClass image_class) {
  return 1U << static_cast<unsigned>(image_class);
}
inline constexpr ClassSet kAllClasses = (1U << kImageClasses) - 1;
inline constexpr ClassSet kScatterClasses = kAllClasses & ~only(ImageClass::primary);

struct ImageChannel {
  std::string_view name;
  ClassSet classes;
};

inline constexpr std::array<ImageChannel, 7> kImageChannels{{{"total", kAllClasses},
                                                             {"primary", only(ImageClass::primary)},
                                                             {"scatter", kScatterClasses},
                                                             {"compton", only(ImageClass::compton)},
                                                             {"rayleigh", only(ImageClass::rayleigh)},
                                                             {"fluorescence", only(ImageClass::fluorescence)},
                                                             {"multiple", only(ImageClass::multiple)}}};

}  // namespace skiagram
