#pragma once

#include <QCoreApplication>
#include <QEvent>
#include <QTimer>
#include <QWidget>
#include <utility>

#include "engine/core/stopwatch.hpp"
#include "ui/image/image_view.hpp"
#include "ui/model/simulation.hpp"

namespace skiagram::ui {

// Holds a window's repaint while an edit's first image is only moments away, so that the image does not wait
// behind it. During a drag it holds nothing, since the next image is then made while the window is painted.
class FrameGate : public QObject {
 public:
  FrameGate(QWidget* window, Document& document, Simulation& simulation, ImageView& image)
      : QObject(window), simulation_(&simulation) {
    window->installEventFilter(this);
    hold_.setSingleShot(true);
    hold_.callOnTimeout(this, &FrameGate::open);
    connect(&image, &ImageView::drawn, this, [this](Revision revision) {
      if (simulation_->is_current(revision)) open();
    });
    connect(&document, &Document::changed, this, [this] {
      const bool is_drag = std::exchange(since_edit_, {}).seconds() < 0.1;
      if (is_drag) open();
      awaits_image_ = !is_drag;
    });
  }

 protected:
  bool eventFilter(QObject* /*window*/, QEvent* event) override {
    if (event->type() != QEvent::UpdateRequest || !awaits_image_ || !simulation_->has_begun()) return false;
    if (!std::exchange(has_held_, true)) hold_.start(15);
    return true;
  }

 private:
  void open() {
    awaits_image_ = false;
    hold_.stop();
    if (std::exchange(has_held_, false))
      QCoreApplication::postEvent(parent(), new QEvent(QEvent::UpdateRequest), Qt::LowEventPriority);
  }

  Simulation* simulation_;
  Stopwatch since_edit_;
  QTimer hold_;
  bool awaits_image_ = false;
  bool has_held_ = false;
};

}  // namespace skiagram::ui
