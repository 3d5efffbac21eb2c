#include "engine/run/run.hpp"

#include <algorithm>
#include <cmath>

#include "engine/core/stopwatch.hpp"

namespace skiagram {
namespace {

constexpr std::uint64_t kUnlimited = UINT64_MAX;
// Fewer histories than this cannot be trusted to show their own error.
constexpr std::uint64_t kFirstErrorCheck = 10'000;

RunSettings limits_of(const Scene& scene) {
  if (!scene.project.run.whole_exposure) return scene.project.run;
  const double photons = scene.photons({0, 1}) / scene.source->relative_photons(0);
  return {.histories = std::llround(std::clamp(photons, 1.0, 1e18)), .error_of = scene.project.run.error_of};
}

double history_limit(const RunSettings& limits) {
  if (limits.histories > 0) return static_cast<double>(limits.histories);
  return limits.seconds > 0 || limits.error_percent > 0 ? INFINITY
                                                        : static_cast<double>(RunSettings::kDefaultHistories);
}

double sum_of_relative_photons(const SourcePlan& source, ViewRange views) {
  return source.photon_share(views) * source.relative_photons(0) / source.photon_share(0);
}

}  // namespace

Run::Run(PhotonSolver& solver)
    : solver_(&solver),
      limits_(limits_of(solver.scene())),
      views_(view_range(solver.scene().project.scan)),
      all_relative_photons_(sum_of_relative_photons(*solver.scene().source, views_)),
      seconds_per_view_(limits_.seconds * relative_photons() / all_relative_photons_),
      per_view_(history_limit(limits_)),
      next_error_check_(limits_.error_percent > 0 ? kFirstErrorCheck : kUnlimited) {
  begin_view();
}

void Run::begin_view() {
  const double histories = per_view_ * relative_photons();
  in_view_limit_ =
      histories < 1e19 ? static_cast<std::uint64_t>(std::max(std::round(histories), 1.0)) : kUnlimited;
  in_view_ = 0;
  view_seconds_ = 0;
}

void Run::settle() {
  in_view_limit_ = in_view_;
  per_view_ = static_cast<double>(in_view_) / relative_photons();
}

void Run::advance(double seconds) {
  if (finished()) return;
  if (view_finished()) {
    relative_photons_done_ += relative_photons();
    solver_->begin_view(solver_->view() + 1);
    begin_view();
  }
  const bool timed = settling() && seconds_per_view_ > 0;
  if (timed) seconds = std::min(seconds, seconds_per_view_ - view_seconds_);
  const std::uint64_t wanted = batch_size(seconds);
  const std::uint64_t count = std::min({wanted, in_view_limit_ - in_view_, next_error_check_ - in_view_});

  const Stopwatch watch;
  solver_->transport(in_view_, count);
  const double elapsed = watch.seconds();
  in_view_ += count;
  histories_ += count;
  view_seconds_ += elapsed;
  seconds_ += elapsed;
  // A batch that was cut short says little about the rate.
  if (count == wanted || count > last_batch_) {
    last_batch_ = count;
    last_batch_seconds_ = elapsed;
  }

  if (timed && view_seconds_ >= seconds_per_view_) settle();
  if (in_view_ == next_error_check_) check_error();
  if (!view_finished()) return;
  next_error_check_ = kUnlimited;
  const Stopwatch completing;
  solver_->complete_view();
  seconds_ += completing.seconds();
}

std::uint64_t Run::batch_size(double seconds) const {
  const double least = solver_->device().is_cuda() ? 1 << 16 : 1 << 8;
  if (last_batch_ == 0) return static_cast<std::uint64_t>(least);
  const auto last = static_cast<double>(last_batch_);
  return static_cast<std::uint64_t>(
      std::max(least, std::min(last * seconds / last_batch_seconds_, 16 * last)));
}

double Run::relative_error() const {
  if (limits_.error_of == ErrorTarget::image) return solver_->image().mean_relative_error();
  return solver_->dose().mean_relative_error();
}

// Checks fall at history counts that follow from the errors alone, so the run stops reproducibly.
void Run::check_error() {
  // Dose goes on converging through the other views.
  const double later_gain =
      limits_.error_of == ErrorTarget::dose ? std::sqrt(all_relative_photons_ / relative_photons()) : 1;
  const double excess = relative_error() / later_gain / (limits_.error_percent / 100);
  const auto done = static_cast<double>(in_view_);
  histories_for_error_ = done * excess * excess;
  if (excess <= 1) settle();
  next_error_check_ = static_cast<std::uint64_t>(std::clamp(histories_for_error_, 1.01 * done, 2 * done));
}

Progress Run::progress() const {
  const auto done = static_cast<double>(in_view_);
  double of_view = done / static_cast<double>(in_view_limit_);
  if (settling() && !view_finished()) {
    if (in_view_limit_ == kUnlimited) of_view = 0;
    if (seconds_per_view_ > 0) of_view = std::max(of_view, view_seconds_ / seconds_per_view_);
    if (histories_for_error_ > 0) of_view = std::max(of_view, std::min(done / histories_for_error_, 0.99));
  }
  const std::uint32_t before = solver_->view() - views_.first;
  return {histories_, seconds_, before + (view_finished() ? 1 : 0), views_.count(),
          finished() ? 1 : (relative_photons_done_ + of_view * relative_photons()) / all_relative_photons_};
}

}  // namespace skiagram
