#pragma once

#include <QCoreApplication>
#include <QEvent>
#include <QTimer>
#include <QWidget>
#include <utility>

#include "ui/model/simulation.hpp"

namespace skiagram::ui {

// Holds a window's repaint for a moment after an edit, so that the controls, the scene and the new image
// appear in one frame, and the image does not wait behind a frame without it.
class FrameGate : public QObject {
 public:
  FrameGate(QWidget* window, Document& document, Simulation& simulation) : QObject(window) {
    window->installEventFilter(this);
    hold_.setSingleShot(true);
    hold_.callOnTimeout(this, &FrameGate::open);
    connect(&simulation, &Simulation::image_changed, this, &FrameGate::open);
    connect(&document, &Document::changed, this, [this, &simulation] {
      if (simulation.live() && !hold_.isActive() && !is_releasing_) hold_.start(25);
    });
  }

 protected:
  bool eventFilter(QObject* /*window*/, QEvent* event) override {
    if (event->type() != QEvent::UpdateRequest) return false;
    is_releasing_ = false;
    has_held_ = has_held_ || hold_.isActive();
    return hold_.isActive();
  }

 private:
  void open() {
    hold_.stop();
    if (!std::exchange(has_held_, false)) return;
    is_releasing_ = true;
    QCoreApplication::postEvent(parent(), new QEvent(QEvent::UpdateRequest), Qt::LowEventPriority);
  }

  QTimer hold_;
  bool has_held_ = false;
  bool is_releasing_ = false;  // the held frame is on its way, and the next edit must not hold it again
};

}  // namespace skiagram::ui
