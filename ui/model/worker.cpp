#include "ui/model/worker.hpp"

#include <algorithm>
#include <utility>

#include "engine/project/validate.hpp"
#include "engine/run/scene_checks.hpp"

namespace skiagram::ui {
namespace {

constexpr std::uint64_t kMostPreviewVoxels = 2'200'000;

}  // namespace

Worker::Worker(std::function<void()> notify)
    : notify_(std::move(notify)), thread_([this](const std::stop_token& stop) { work(stop); }) {}

void Worker::order(Orders orders) {
  const std::scoped_lock lock(mutex_);
  waiting_orders_ = std::move(orders);
  wake_.notify_one();
}

News Worker::collect() {
  const std::scoped_lock lock(mutex_);
  notified_ = false;
  return std::exchange(news_, {});
}

template <class Change>
void Worker::post(Change change) {
  const std::scoped_lock lock(mutex_);
  change(news_);
  if (!std::exchange(notified_, true)) notify_();
}

void Worker::work(const std::stop_token& stop) {
  for (;;) {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, stop, [this] { return waiting_orders_ || has_batches(); });
    if (stop.stop_requested()) return;
    std::optional<Orders> next = std::exchange(waiting_orders_, std::nullopt);
    lock.unlock();
    try {
      if (next) follow(std::move(*next));
      if (has_batches()) advance();
    } catch (const InputError& error) {
      fail(RunState::invalid, error.problem());
    } catch (const std::exception& error) {
      solver_.reset();
      fail(RunState::failed, {Severity::error, "", error.what()});
    }
  }
}

void Worker::follow(Orders next) {
  const bool is_edit = next.revision != orders_.revision;
  orders_ = std::move(next);
  if (is_edit) restart();
  if (!run_) return;
  if (run_->progress().histories > 0) {
    publish_image();
    if (!has_batches()) publish_dose();
  }
  publish_status();
}

void Worker::restart() {
  run_.reset();
  status_.revision = orders_.revision;
  status_.progress = {};
  status_.relative_error = 0;
  status_.problems = validate(*orders_.project);
  if (!status_.problems.empty()) {
    status_.state = RunState::invalid;
    publish_status();
    return;
  }
  status_.scene = preparer_.prepare(*orders_.project);
  status_.problems = check_set_up(*status_.scene);
  require_memory(*status_.scene, host_memory_bytes());

  if (!hardware_) hardware_ = discover_hardware();
  // What the last scene holds on the card will be given back.
  const bool on_card = solver_ && solver_->device().is_cuda();
  const std::uint64_t held = on_card ? PhotonSolver::bytes_needed(solver_->scene()) : 0;
  const std::uint64_t needed = PhotonSolver::bytes_needed(*status_.scene);
  const DeviceChoice choice = choose_device(*hardware_, orders_.device, needed - std::min(needed, held));
  if (!solver_ || solver_->device() != choice.device) solver_ = std::make_unique<PhotonSolver>(choice.device);
  status_.device = choice.device;
  status_.device_notice = choice.notice;

  solver_->load(status_.scene);
  run_ = std::make_unique<Run>(*solver_);
  since_restart_ = {};
  next_image_seconds_ = 0;
  next_dose_seconds_ = 0.25;
}

void Worker::advance() {
  run_->advance(0.006);
  // A picture that has had seconds to form changes slowly, so it is shown less often.
  const double now = since_restart_.seconds();
  if (now >= next_image_seconds_ || run_->finished()) {
    const Stopwatch cost;
    publish_image();
    publish_status();
    next_image_seconds_ = now + std::max(std::clamp(now / 8, 0.016, 0.25), 5 * cost.seconds());
  }
  const bool dose_is_idle =
      !dose_job_.valid() || dose_job_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  if ((now >= next_dose_seconds_ && dose_is_idle) || run_->finished()) {
    publish_dose();
    next_dose_seconds_ = now + std::clamp(now / 4, 0.3, 2.0);
  }
}

void Worker::fail(RunState state, Problem problem) {
  run_.reset();
  status_.state = state;
  status_.problems.insert(status_.problems.begin(), std::move(problem));
  publish_status();
}

void Worker::publish_status() {
  if (run_) {
    status_.progress = run_->progress();
    const bool begun = status_.progress.histories > 0;
    if (begun) status_.relative_error = run_->relative_error();
    status_.state = begun ? RunState::paused : RunState::ready;
    if (orders_.running) status_.state = RunState::running;
    if (run_->finished()) status_.state = RunState::finished;
  }
  post([this](News& news) { news.status = status_; });
}

void Worker::publish_image() {
  // A snapshot that only the pool holds is free; two or three take turns.
  auto free =
      std::ranges::find_if(image_pool_, [](const auto& snapshot) { return snapshot.use_count() == 1; });
  if (free == image_pool_.end()) free = image_pool_.insert(free, std::make_shared<ImageSnapshot>());
  ImageSnapshot& snapshot = **free;
  const ImageTally& image = solver_->image();
  snapshot.revision = orders_.revision;
  snapshot.choice = orders_.choice;
  snapshot.view_number = solver_->view();
  snapshot.view = image.view();
  snapshot.histories = image.histories();
  image.develop(orders_.choice.classes, orders_.choice.quantity, snapshot.values);
  snapshot.range = display_range(snapshot.values.download());
  post([&](News& news) { news.image = *free; });
}

// Weighing the bodies can take a second, so it happens beside transport.
void Worker::publish_dose() {
  EnergySample sample(orders_.revision, status_.scene, solver_->dose(), kMostPreviewVoxels);
  dose_job_ = std::async(std::launch::async,
                         [this, earlier = std::move(dose_job_), sample = std::move(sample)]() mutable {
                           earlier = {};
                           const auto dose = dose_preview_.develop(std::move(sample));
                           post([&](News& news) { news.dose = dose; });
                         });
}

}  // namespace skiagram::ui
