#pragma once

#include <QPainter>
#include <QVBoxLayout>
#include <QWidget>
#include <functional>

namespace skiagram::ui {

// `cover` fills `view`, and lets the mouse through.
inline void lay_over(QWidget* view, QWidget* cover) {
  cover->setAttribute(Qt::WA_TransparentForMouseEvents);
  auto* layout = new QVBoxLayout(view);
  layout->setContentsMargins({});
  layout->addWidget(cover);
}

// Draws over an OpenGL view with Qt's own text and lines.
class Overlay : public QWidget {
 public:
  Overlay(QWidget* view, std::function<void(QPainter&)> draw) : draw_(std::move(draw)) {
    lay_over(view, this);
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    draw_(painter);
  }

 private:
  std::function<void(QPainter&)> draw_;
};

}  // namespace skiagram::ui
