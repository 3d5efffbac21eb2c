#include "engine/run/run.hpp"

#include <algorithm>
#include <cmath>

#include "engine/core/stopwatch.hpp"

namespace skiagram {
namespace {

constexpr std::uint64_t kUnlimited = UINT64_MAX;
// Fewer histories than this cannot be trusted to show their own error.
constexpr std::uint64_t kFirstErrorCheck = 10'000;

std::uint64_t history_limit(const RunSettings& limits) {
  if (limits.histories > 0) return static_cast<std::uint64_t>(limits.histories);
  return limits.seconds > 0 || limits.error_percent > 0 ? kUnlimited : RunSettings::kDefaultHistories;
}

}  // namespace

Run::Run(PhotonSolver& solver)
    : solver_(&solver),
      limits_(solver.scene().project.run),
      views_(view_range(solver.scene().project.scan)),
      seconds_per_view_(limits_.seconds / views_.count()),
      per_view_(history_limit(limits_)),
      next_error_check_(limits_.error_percent > 0 ? kFirstErrorCheck : kUnlimited) {}

void Run::advance(double seconds) {
  if (finished()) return;
  if (view_finished()) {
    solver_->begin_view(solver_->view() + 1);
    in_view_ = 0;
    view_seconds_ = 0;
  }
  const bool timed = settling() && seconds_per_view_ > 0;
  if (timed) seconds = std::min(seconds, seconds_per_view_ - view_seconds_);
  const std::uint64_t wanted = batch_size(seconds);
  const std::uint64_t count = std::min({wanted, per_view_ - in_view_, next_error_check_ - in_view_});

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

  if (timed && view_seconds_ >= seconds_per_view_) per_view_ = in_view_;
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
  const double later_gain = limits_.error_of == ErrorTarget::dose ? std::sqrt(views_.count()) : 1;
  const double excess = relative_error() / later_gain / (limits_.error_percent / 100);
  const auto done = static_cast<double>(in_view_);
  histories_for_error_ = done * excess * excess;
  if (excess <= 1) per_view_ = in_view_;
  next_error_check_ = static_cast<std::uint64_t>(std::clamp(histories_for_error_, 1.01 * done, 2 * done));
}

Progress Run::progress() const {
  const auto done = static_cast<double>(in_view_);
  double of_view = done / static_cast<double>(per_view_);
  if (settling() && !view_finished()) {
    if (per_view_ == kUnlimited) of_view = 0;
    if (seconds_per_view_ > 0) of_view = std::max(of_view, view_seconds_ / seconds_per_view_);
    if (histories_for_error_ > 0) of_view = std::max(of_view, std::min(done / histories_for_error_, 0.99));
  }
  const std::uint32_t before = solver_->view() - views_.first;
  return {histories_, seconds_, before + (view_finished() ? 1 : 0), views_.count(),
          (before + of_view) / views_.count()};
}

}  // namespace skiagram
