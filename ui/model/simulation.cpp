#include "ui/model/simulation.hpp"

#include <utility>

namespace skiagram::ui {

Simulation::Simulation(Document& document)
    : document_(&document),
      worker_([this] { QMetaObject::invokeMethod(this, &Simulation::receive, Qt::QueuedConnection); }) {
  connect(&document, &Document::changed, this, [this] { restart(live_); });
  connect(&document, &Document::loaded, this, [this] {
    first_of_document_ = orders_.revision + 1;
    status_.scene.reset();
    image_.reset();
    Q_EMIT scene_changed();
    Q_EMIT image_changed();
  });
}

void Simulation::run() {
  if (state() == RunState::finished || state() == RunState::failed || state() == RunState::invalid) {
    restart(true);
  } else {
    orders_.running = true;
    worker_.order(orders_);
  }
}

void Simulation::pause() {
  orders_.running = false;
  worker_.order(orders_);
}

void Simulation::reset() {
  first_of_document_ = orders_.revision + 1;
  image_.reset();
  restart(false);
  Q_EMIT image_changed();
}

void Simulation::set_live(bool live) {
  live_ = live;
  if (live && state() == RunState::ready) run();
}

void Simulation::set_device(const DeviceRequest& device) {
  orders_.device = device;
  if (orders_.project) restart(live_);
}

void Simulation::set_image_choice(const ImageChoice& choice) {
  orders_.choice = choice;
  worker_.order(orders_);
}

bool Simulation::settled() const {
  if (state() == RunState::finished)
    return dose_ && is_current(dose_->revision) && dose_->histories == status_.progress.histories;
  return state() != RunState::preparing &&
         (!orders_.running || state() == RunState::invalid || state() == RunState::failed);
}

void Simulation::restart(bool running) {
  ++orders_.revision;
  orders_.project = std::make_shared<Project>(document_->project());
  orders_.running = running;
  worker_.order(orders_);
  Q_EMIT status_changed();
  if (std::exchange(dose_, nullptr)) Q_EMIT dose_changed();
}

void Simulation::receive() {
  const News news = worker_.collect();
  if (news.status && news.status->revision >= first_of_document_) {
    const bool new_scene = news.status->scene != status_.scene;
    status_ = *news.status;
    if (new_scene) Q_EMIT scene_changed();
    Q_EMIT status_changed();
  }
  // During a drag every image is an edit behind. It is still the best there is, and the view says so.
  if (news.image && news.image->revision >= first_of_document_) {
    image_ = news.image;
    Q_EMIT image_changed();
  }
  if (news.dose && is_current(news.dose->revision)) {
    dose_ = news.dose;
    Q_EMIT dose_changed();
  }
}

}  // namespace skiagram::ui
