#include "engine/photon/image_tally.hpp"
#include "engine/tally/counter_array.hpp"

namespace skiagram {
namespace {

// Counts single photons, so the image has the true quantum noise of the histories run.
class ExposureTally final : public ImageTally {
 public:
  void reset(const Device& device, const Scene& scene, const ViewGeometry& view) override {
    ImageTally::reset(device, scene, view);
    moments_.reset(device, view.pixels() * 2 * kImageClasses);
    claimed_.reset(device, 1);
  }

  void add(Batch batch) override {
    histories_ += batch.histories;
    batch.image = {moments_.room_for(batch.histories), view_.pixels()};
    if (device_.is_cuda()) {
      transport_on_card(device_, batch, claimed_.data());
    } else {
      transport_on_cpu(device_, batch);
    }
  }

  void develop(ClassSet classes, ImageQuantity quantity, Buffer<float>& values) const override {
    develop_from(pixels(), classes, quantity, values);
  }

  Estimate energy(ClassSet classes) const override {
    const Pair sums = sum_pairs(device_, view_.pixels(), PixelMoments{pixels(), classes}, scratch_sums_);
    return estimate_from_moments(sums.first, sums.second, static_cast<double>(histories_)) * highest_kev_;
  }

  double mean_relative_error() const override { return mean_relative_error_of(pixels()); }

 private:
  ExposurePixels pixels() const {
    return {moments_.view(), view_.pixels(), static_cast<double>(histories_),
            highest_kev_ / view_.pixel_area_mm2()};
  }

  CounterArray moments_;
  Buffer<std::uint32_t> claimed_;
};

}  // namespace

std::unique_ptr<ImageTally> make_exposure_tally() {
  return std::make_unique<ExposureTally>();
}

}  // namespace skiagram
