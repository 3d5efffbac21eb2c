#pragma once

#include <QImage>
#include <QOpenGLContext>
#include <QWindow>
#include <functional>

class QPainter;

namespace skiagram::ui {

// Covers a widget with an OpenGL window that has its own context, and lets the mouse through. Its frames
// reach the screen by themselves, where a QOpenGLWidget's wait for every other widget to be painted and
// composed.
class Canvas : public QWindow {
 public:
  struct Content {
    std::function<void()> draw;                // with OpenGL
    std::function<void(QPainter&)> draw_over;  // with Qt's own text and lines
    std::function<void()> release;             // what `draw` made, before the window goes
  };

  // `host` owns it.
  Canvas(QWidget* host, Content content);

  void request_frame();

  // Null until the window has been on the screen.
  QImage picture();

 protected:
  bool event(QEvent* event) override;

 private:
  bool make_current();
  void show_frame();
  void draw_frame();
  QSize pixels() const { return size() * devicePixelRatio(); }

  QWidget* host_;
  Content content_;
  QOpenGLContext context_;
  QImage overlay_;
  bool frame_is_requested_ = false;
};

}  // namespace skiagram::ui
