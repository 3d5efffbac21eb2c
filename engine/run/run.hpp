#pragma once

#include <cstdint>
#include <optional>

#include "engine/photon/photon_solver.hpp"

namespace skiagram {

struct Progress {
  std::uint64_t histories = 0;  // of all views so far
  double transport_seconds = 0;
  std::uint32_t views_done = 0;
  std::uint32_t views = 1;
  double fraction = 0;

  double histories_per_second() const {
    return transport_seconds > 0 ? static_cast<double>(histories) / transport_seconds : 0;
  }
  std::optional<double> seconds_left() const {
    return fraction > 0 ? std::optional(transport_seconds * (1 / fraction - 1)) : std::nullopt;
  }
};

// Takes a freshly loaded solver through its scene's views, a batch at a time, until a limit is reached.
// Unless that limit is a time, the result does not depend on the batches' lengths.
class Run {
 public:
  explicit Run(PhotonSolver& solver);

  // One batch, of about this long.
  void advance(double seconds);

  // The solver holds a finished view's image until the next batch.
  bool view_finished() const { return in_view_ == in_view_limit_; }
  bool finished() const { return view_finished() && solver_->view() + 1 == views_.end; }

  Progress progress() const;
  double view_seconds() const { return view_seconds_; }

  // The one that the project stops at, as a fraction.
  double relative_error() const;

 private:
  bool settling() const { return solver_->view() == views_.first; }
  double relative_photons() const { return solver_->scene().source->relative_photons(solver_->view()); }
  void begin_view();
  void settle();
  std::uint64_t batch_size(double seconds) const;
  void check_error();

  PhotonSolver* solver_;
  RunSettings limits_;
  ViewRange views_;
  double all_relative_photons_ = 0;
  double seconds_per_view_;  // of the first
  double per_view_;          // of an average one; lowered when the first meets another limit
  std::uint64_t in_view_limit_ = 0;
  double relative_photons_done_ = 0;
  std::uint64_t next_error_check_;
  double histories_for_error_ = 0;  // as forecast at the last check
  std::uint64_t in_view_ = 0;
  std::uint64_t histories_ = 0;
  double view_seconds_ = 0;
  double seconds_ = 0;
  std::uint64_t last_batch_ = 0;
  double last_batch_seconds_ = 0;
};

}  // namespace skiagram
