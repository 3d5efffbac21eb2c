#pragma once

#include <QObject>

#include "ui/model/document.hpp"
#include "ui/model/worker.hpp"

namespace skiagram::ui {

// The window's side of the worker: it passes on edits, and holds the latest snapshots for the views.
class Simulation : public QObject {
  Q_OBJECT

 public:
  explicit Simulation(Document& document);

  void run();
  void pause();
  void reset();

  // In Live mode every edit starts a new run.
  bool live() const { return live_; }
  void set_live(bool live);
  void set_device(const DeviceRequest& device);
  void set_image_choice(const ImageChoice& choice);

  // `preparing` until the worker has caught up with the last edit.
  RunState state() const { return is_current(status_.revision) ? status_.state : RunState::preparing; }
  const StatusSnapshot& status() const { return status_; }
  const std::shared_ptr<const ImageSnapshot>& image() const { return image_; }
  const std::shared_ptr<const DoseSnapshot>& dose() const { return dose_; }
  bool is_current(Revision revision) const { return revision == orders_.revision; }

  // Nothing more will arrive until the user acts.
  bool settled() const;

 Q_SIGNALS:
  void status_changed();
  void scene_changed();
  void image_changed();
  void dose_changed();

 private:
  void restart(bool running);
  void receive();

  Document* document_;
  Orders orders_;
  Revision first_of_document_ = 0;
  bool live_ = true;
  StatusSnapshot status_;
  std::shared_ptr<const ImageSnapshot> image_;
  std::shared_ptr<const DoseSnapshot> dose_;
  Worker worker_;
};

}  // namespace skiagram::ui
