#include "engine/analysis/patient_outline.hpp"

#include <algorithm>
#include <cmath>

namespace skiagram {
namespace {

constexpr double kHalfOfThinMm = 3;

void fill_holes(SliceMask& mask) {
  constexpr std::uint8_t kOutside = 2;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> waiting;
  const auto reach = [&](std::uint32_t x, std::uint32_t y) {
    if (x >= mask.columns || y >= mask.rows || mask.pixels[std::size_t{y} * mask.columns + x] != 0) return;
    mask.pixels[std::size_t{y} * mask.columns + x] = kOutside;
    waiting.emplace_back(x, y);
  };
  for (std::uint32_t i = 0; i < std::max(mask.columns, mask.rows); ++i) {
    for (const auto& [x, y] : {std::pair{i, 0U}, {i, mask.rows - 1}, {0U, i}, {mask.columns - 1, i}})
      reach(x, y);
  }
  while (!waiting.empty()) {
    const auto [x, y] = waiting.back();
    waiting.pop_back();
    for (const auto& [next_x, next_y] : {std::pair{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}})
      reach(next_x, next_y);
  }
  for (std::uint8_t& pixel : mask.pixels) pixel = pixel == kOutside ? 0 : 1;
}

}  // namespace

std::optional<std::size_t> patient_of(const Project& project) {
  std::vector<std::size_t> shown;
  std::vector<std::size_t> patients;
  for (std::size_t number = 0; number < project.bodies.size(); ++number) {
    const Body& body = project.bodies[number];
    if (body.hidden) continue;
    shown.push_back(number);
    if (body.shape == BodyShape::ct || body.shape == BodyShape::icrp110 ||
        (body.shape == BodyShape::phantom && body.phantom <= PhantomKind::breast))
      patients.push_back(number);
  }
  if (shown.size() == 1) return shown[0];
  return patients.size() == 1 ? std::optional(patients[0]) : std::nullopt;
}

void SliceMask::spread(std::uint8_t value, double mm) {
  for (const std::size_t axis : {0, 1}) {
    const std::size_t stride = axis == 0 ? 1 : columns;
    for (long step = std::max(std::lround(mm / pixel_mm.at(axis)), 1L); step > 0; --step) {
      const std::vector<std::uint8_t> before = pixels;
      for (std::size_t i = stride; i < pixels.size(); ++i) {
        if (before[i] != before[i - stride] && (axis == 1 || i % columns != 0))
          pixels[i] = pixels[i - stride] = value;
      }
    }
  }
}

SliceMask outline_of(SliceMask solid, bool is_ct) {
  if (is_ct) {
    SliceMask thick = solid;
    thick.spread(0, kHalfOfThinMm);
    // Further than it shrank, to take back the curves that a square misses.
    thick.spread(1, 2 * kHalfOfThinMm);
    std::ranges::transform(solid.pixels, thick.pixels, solid.pixels.begin(), std::bit_and{});
  }
  fill_holes(solid);
  return solid;
}

}  // namespace skiagram
