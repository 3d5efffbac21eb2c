#include "engine/photon/image_tally.hpp"

#include <algorithm>
#include <cmath>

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

std::uint64_t ImageTally::bytes_needed(std::uint64_t pixels) {
  return pixels * (sizeof(Counter) * 2 * kImageClasses + sizeof(float));
}

void ImageTally::reset(const Device& device, const ViewGeometry& view, double highest_kev) {
  device_ = device;
  view_ = view;
  highest_kev_ = highest_kev;
  histories_ = 0;
  moments_.reset(device, view.pixels() * 2 * kImageClasses);
}

ImageScorer ImageTally::admit(std::uint64_t histories) {
  histories_ += histories;
  return {moments_.room_for(histories), view_.pixels()};
}

void ImageTally::develop(ClassSet classes, ImageQuantity quantity, Buffer<float>& values) const {
  values.reset(device_, view_.pixels());
  for_each(device_, view_.pixels(),
           DevelopImage{counters(), classes, quantity, highest_kev_ / view_.pixel_area_mm2(), values.data()});
}

std::vector<float> ImageTally::read(ClassSet classes, ImageQuantity quantity) const {
  develop(classes, quantity, scratch_values_);
  return scratch_values_.download();
}

Estimate ImageTally::energy(ClassSet classes) const {
  const Pair sums = sum_pairs(device_, view_.pixels(), PixelMoments{counters(), classes}, scratch_sums_);
  return estimate_from_moments(sums.first, sums.second, static_cast<double>(histories_)) * highest_kev_;
}

double ImageTally::mean_relative_error() const {
  const Vec3 corner = view_.field_point(1, 1) - view_.detector_centre;
  const Span columns = lit_pixels(dot(corner, view_.across()), length(view_.column_step), view_.columns);
  const Span rows = lit_pixels(dot(corner, view_.up()), length(view_.row_step), view_.rows);
  const FieldPixelError term{counters(), std::uint64_t{rows.first} * view_.columns + columns.first,
                             columns.count, view_.columns};
  const Pair sums = sum_pairs(device_, std::uint64_t{columns.count} * rows.count, term, scratch_sums_);
  return sums.first / sums.second;
}

}  // namespace skiagram
