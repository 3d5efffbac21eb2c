#pragma once

#include <vector>

#include "engine/photon/batch.hpp"
#include "engine/photon/image_readout.hpp"
#include "engine/photon/scene.hpp"
#include "engine/photon/view_geometry.hpp"

namespace skiagram {

// The image of one view, by class. Each image mode is one kind of tally.
class ImageTally {
 public:
  virtual ~ImageTally() = default;

  virtual void reset(const Device& device, const Scene& scene, const ViewGeometry& view);

  // Runs the batch's histories, and scores them here.
  virtual void add(Batch batch) = 0;

  // Does whatever a view still needs once its histories are run.
  virtual void complete(const Batch& /*batch*/) {}

  // The fewest histories that give a picture worth showing.
  virtual std::uint64_t histories_for_a_glimpse() const { return 1; }

  const ViewGeometry& view() const { return view_; }
  std::uint64_t histories() const { return histories_; }

  // A value for each pixel, row by row, on the tally's device or on the host.
  virtual void develop(ClassSet classes, ImageQuantity quantity, Buffer<float>& values) const = 0;
  std::vector<float> read(ClassSet classes, ImageQuantity quantity) const;

  // On the whole detector, in keV per source photon.
  virtual Estimate energy(ClassSet classes) const = 0;

  // The mean of the total's relative error, over a sample of at most 65536 pixels inside the field.
  virtual double mean_relative_error() const = 0;

 protected:
  template <class Pixels>
  void develop_from(const Pixels& pixels, ClassSet classes, ImageQuantity quantity,
                    Buffer<float>& values) const {
    values.reset(device_, view_.pixels());
    for_each(device_, view_.pixels(), DevelopImage<Pixels>{pixels, classes, quantity, values.data()});
  }

  template <class Pixels>
  double mean_relative_error_of(const Pixels& pixels) const {
    const FieldSample sample = field_sample();
    const Pair sums =
        sum_pairs(device_, sample.count, FieldPixelError<Pixels>{pixels, sample}, scratch_sums_);
    return sums.first / sums.second;
  }

  Device device_;
  ViewGeometry view_;
  double highest_kev_ = 0;
  std::uint64_t histories_ = 0;
  mutable Buffer<Pair> scratch_sums_;

 private:
  FieldSample field_sample() const;

  mutable Buffer<float> scratch_values_;
};

std::unique_ptr<ImageTally> make_exposure_tally();
std::unique_ptr<ImageTally> make_expected_tally();

std::uint64_t image_bytes_needed(const Project& project);

}  // namespace skiagram
