#pragma once

#include <span>
#include <vector>

#include "engine/analysis/colours.hpp"
#include "engine/analysis/skin_dose.hpp"

// Pictures that need no display.
namespace skiagram {

struct Picture {
  std::uint32_t columns = 0;
  std::uint32_t rows = 0;
  double width_mm = 0;
  double height_mm = 0;
  std::vector<Rgb> pixels;  // from the top row down
};

// Logarithmic, with dense parts bright.
std::vector<std::uint8_t> radiograph_greys(std::span<const float> signal);

// As radiologists view a plane across one of the world's axes: density in grey, under a wash of dose.
Picture dose_slice(const EstimateGrid& mgy, std::span<const float> masses_g, const Frame& to_world,
                   float reference_mgy, int axis, Vec3 through);

struct SkinSide {
  const char* name;
  Vec3 from;
};

inline constexpr std::array<SkinSide, 4> kSkinSides{
    {{"Back", {0, 1, 0}}, {"Right", {-1, 0, 0}}, {"Front", {0, -1, 0}}, {"Left", {1, 0, 0}}}};

// The skin as it looks from far away in a direction, with the head up.
Picture skin_picture(const SkinDose& skin, Vec3 from);

}  // namespace skiagram
