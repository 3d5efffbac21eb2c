#include <algorithm>
#include <cmath>

#include "engine/photon/expected_readout.hpp"
#include "engine/photon/image_tally.hpp"
#include "engine/photon/primary_rays.hpp"
#include "engine/tally/counter_array.hpp"

namespace skiagram {
namespace {

// The mean signal: a ray-traced primary, and scatter by forced detection on a coarse grid. Histories must
// come in order.
class ExpectedTally final : public ImageTally {
 public:
  void reset(const Device& device, const Scene& scene, const ViewGeometry& view,
             const PrimaryTracer& tracer) override {
    ImageTally::reset(device, scene, view, tracer);
    const std::uint32_t layers = scene.project.sensor.layers();
    tracer_ = tracer;
    order_ = {view.columns, view.rows};
    rays_ = 0;
    primary_.reset(device, view.pixels() * layers * kPrimaryPlanes);

    const Panel& panel = scene.project.detector;
    const double side_mm = std::ranges::max(panel.size_mm) / static_cast<double>(panel.scatter_bins);
    const auto bins_along = [&](std::size_t axis) {
      return static_cast<std::uint32_t>(
          std::clamp<std::int64_t>(std::llround(panel.size_mm.at(axis) / side_mm), 1, panel.pixels.at(axis)));
    };
    layout_ = {nullptr, bins_along(0), bins_along(1), layers};
    bins_.reset(device, bin_count() * layers * CoarseScorer::kPlanes);
    scatter_.reset(device, bins_.size() * CoarseScorer::kGroupCount);
    estimated_histories_ = 0;
  }

  // Rays first, for a picture at once; later the primary has converged and scatter gets the time.
  void add(Batch batch) override {
    histories_ += batch.histories;
    const std::uint64_t pass = order_.rays_per_pass();
    trace_up_to(std::min(
        {kRaysPerHistory * histories_, kFewestPasses * pass + histories_ / 2, 64 * pass + histories_ / 64}));
    CoarseScorer scorer = layout_;
    scorer.counters = scatter_.room_for(batch.histories * kMostScoresPerHistory);
    if (has_meshes()) {
      for_each(device_, batch.histories, ForcedHistories<Lookup::meshes>{batch, tracer_.response, scorer});
    } else {
      for_each(device_, batch.histories, ForcedHistories<Lookup::search>{batch, tracer_.response, scorer});
    }
  }

  void complete() override { trace_up_to(kFewestPasses * order_.rays_per_pass()); }

  std::uint64_t histories_for_a_glimpse() const override { return order_.tiles() / kRaysPerHistory + 1; }

  void develop(ImageRequest request, Buffer<float>& values) const override {
    ExpectedPixels image = pixels(request.layer);
    if (request.quantity == ImageQuantity::variance) {
      // It has the form of an image with one class of scatter.
      image.primary_moments += view_.pixels();
      image.bins += bin_count() * CoarseScorer::kClasses;
      request = {only(ImageClass::primary) | only(ImageClass::compton), ImageQuantity::mean};
    }
    develop_from(image, request, values);
  }

  Estimate energy(ClassSet classes) const override {
    const CounterArray::HostCopy copy = scatter_.download();
    const CoarseCounters coarse{layout_, copy.view(), histories_};
    const Estimate scatter = coarse.over_groups([&](std::uint32_t group) {
      double sum = 0;
      for (std::uint32_t c = 0; c < CoarseScorer::kClasses; ++c) {
        for (std::uint32_t bin = 0; bin < bin_count() && (classes >> (c + 1) & 1U) != 0; ++bin)
          sum += coarse.counters[layout_.index(group, 0, c, bin)];
      }
      return sum;
    }) * full_signal_;
    if ((classes & only(ImageClass::primary)) == 0) return scatter;
    const Pair sums = sum_pairs(device_, view_.pixels(), PrimaryMeanAndVariance{pixels(0)}, scratch_sums_);
    const double area = view_.pixel_area_mm2();
    return {scatter.mean + sums.first * area, std::hypot(scatter.error, std::sqrt(sums.second) * area)};
  }

  double mean_relative_error() const override { return mean_relative_error_of(pixels(0)); }

 private:
  static constexpr std::uint64_t kRaysPerHistory = 8;
  static constexpr std::uint64_t kFewestPasses = 4;
  // In one counter; far above what a history really adds.
  static constexpr std::uint64_t kMostScoresPerHistory = 64;

  std::uint64_t bin_count() const { return std::uint64_t{layout_.columns} * layout_.rows; }

  void trace_up_to(std::uint64_t end) {
    if (end <= rays_) return;
    const std::uint64_t count = std::min(end - rays_, order_.rays_per_pass());
    if (has_meshes()) {
      for_each(device_, count, PrimaryRays<Traced::meshes_too>{tracer_, order_, rays_, end, primary_.data()});
    } else {
      for_each(device_, count, PrimaryRays<Traced::bodies>{tracer_, order_, rays_, end, primary_.data()});
    }
    rays_ = end;
  }

  bool has_meshes() const { return tracer_.batch.geometry.quickest == Lookup::meshes; }

  ExpectedPixels pixels(std::uint32_t layer) const {
    if (estimated_histories_ != histories_) {
      const double bin_mm2 =
          view_.pixel_area_mm2() * static_cast<double>(view_.pixels()) / static_cast<double>(bin_count());
      for_each(
          device_, bins_.size(),
          EstimateCoarseBins{{layout_, scatter_.view(), histories_}, full_signal_, bin_mm2, bins_.data()});
      estimated_histories_ = histories_;
    }
    return {primary_.data() + view_.pixels() * kPrimaryPlanes * layer,
            order_,
            rays_,
            bins_.data() + layout_.index(0, layer, 0, 0),
            layout_.columns,
            layout_.rows};
  }

  PrimaryTracer tracer_{};
  RayOrder order_{};
  std::uint64_t rays_ = 0;
  Buffer<Pair> primary_;
  CoarseScorer layout_{};
  CounterArray scatter_;
  Buffer<Estimate> bins_;
  mutable std::uint64_t estimated_histories_ = 0;
};

}  // namespace

std::unique_ptr<ImageTally> make_expected_tally() {
  return std::make_unique<ExpectedTally>();
}

std::uint64_t image_bytes_needed(const Project& project) {
  const auto pixels = static_cast<std::uint64_t>(project.detector.pixels[0] * project.detector.pixels[1]);
  const std::uint64_t layers = project.sensor.layers();
  // The air scan, and the few images that developing one takes.
  const std::uint64_t developed = pixels * (layers + 10) * sizeof(float);
  if (project.detector.image_mode == ImageMode::exposure)
    return developed + pixels * layers * sizeof(Counter) * 2 * kImageClasses;
  const std::uint64_t bins = std::min(
      pixels, static_cast<std::uint64_t>(project.detector.scatter_bins * project.detector.scatter_bins));
  return developed + layers * (pixels * kPrimaryPlanes * sizeof(Pair) +
                               bins * CoarseScorer::kPlanes *
                                   (CoarseScorer::kGroupCount * sizeof(Counter) + sizeof(Estimate)));
}

}  // namespace skiagram
