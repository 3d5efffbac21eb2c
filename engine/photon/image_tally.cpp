#include "engine/photon/image_tally.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace skiagram {
namespace {

struct Span {
  std::uint32_t first;
  std::uint32_t count;
};

// The pixels whose centres the field covers, and at least the one on the axis.
Span lit_pixels(double half_field_mm, double pitch_mm, std::uint32_t pixels) {
  const double margin = std::round(pixels / 2.0 - half_field_mm / pitch_mm);
  const auto first = std::min(static_cast<std::uint32_t>(std::max(margin, 0.0)), pixels / 2);
  return {first, std::max(pixels - 2 * first, 1U)};
}

}  // namespace

void ImageTally::reset(const Device& device, const Scene& scene, const ViewGeometry& view) {
  device_ = device;
  view_ = view;
  highest_kev_ = scene.spectrum->highest_kev();
  histories_ = 0;
}

std::vector<float> ImageTally::read(ClassSet classes, ImageQuantity quantity) const {
  develop(classes, quantity, scratch_values_);
  return scratch_values_.download();
}

FieldSample ImageTally::field_sample() const {
  const Vec3 corner = view_.field_point(1, 1) - view_.detector_centre;
  const Span columns = lit_pixels(dot(corner, view_.across()), length(view_.column_step), view_.columns);
  const Span rows = lit_pixels(dot(corner, view_.up()), length(view_.row_step), view_.rows);
  const std::uint64_t pixels = std::uint64_t{columns.count} * rows.count;
  std::uint64_t stride = (pixels + 65535) / 65536;
  while (std::gcd(stride, columns.count) > 1) ++stride;
  return {std::uint64_t{rows.first} * view_.columns + columns.first, columns.count, view_.columns, stride,
          (pixels + stride - 1) / stride};
}

}  // namespace skiagram
