#pragma once

#include <vector>

#include "engine/photon/image_readout.hpp"
#include "engine/photon/scoring.hpp"
#include "engine/photon/view_geometry.hpp"
#include "engine/tally/counter_array.hpp"

namespace skiagram {

// The energy that has reached each pixel of one view, by class.
class ImageTally {
 public:
  static std::uint64_t bytes_needed(std::uint64_t pixels);

  void reset(const Device& device, const ViewGeometry& view, double highest_kev);
  ImageScorer admit(std::uint64_t histories);

  const ViewGeometry& view() const { return view_; }
  std::uint64_t histories() const { return histories_; }

  // A value for each pixel, row by row, on the tally's device or on the host.
  void develop(ClassSet classes, ImageQuantity quantity, Buffer<float>& values) const;
  std::vector<float> read(ClassSet classes, ImageQuantity quantity) const;

  // On the whole detector, in keV per source photon.
  Estimate energy(ClassSet classes) const;

  // The mean, over the pixels inside the field, of the total's relative error.
  double mean_relative_error() const;

 private:
  ImageCounters counters() const {
    return {moments_.view(), view_.pixels(), static_cast<double>(histories_)};
  }

  Device device_;
  ViewGeometry view_;
  double highest_kev_ = 0;
  std::uint64_t histories_ = 0;
  CounterArray moments_;
  mutable Buffer<float> scratch_values_;
  mutable Buffer<Pair> scratch_sums_;
};

}  // namespace skiagram
