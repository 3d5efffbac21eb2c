#include "ui/image/canvas.hpp"

#include <QCoreApplication>
#include <QOpenGLFramebufferObject>
#include <QOpenGLFunctions>
#include <QOpenGLPaintDevice>
#include <QPainter>
#include <QPlatformSurfaceEvent>
#include <QWidget>
#include <utility>

#include "ui/support/overlay.hpp"

namespace skiagram::ui {

Canvas::Canvas(QWidget* host, Content content) : host_(host), content_(std::move(content)) {
  QSurfaceFormat opaque = QSurfaceFormat::defaultFormat();
  opaque.setAlphaBufferSize(0);
  setFormat(opaque);
  context_.setFormat(opaque);
  setSurfaceType(OpenGLSurface);
  setFlags(flags() | Qt::WindowTransparentForInput | Qt::WindowDoesNotAcceptFocus);
  QWidget* holder = QWidget::createWindowContainer(this);
  holder->setFocusPolicy(Qt::NoFocus);
  holder->setAcceptDrops(false);
  lay_over(host, holder);
}

// QWindow::requestUpdate would first wait 5 ms.
void Canvas::request_frame() {
  if (!std::exchange(frame_is_requested_, true))
    QCoreApplication::postEvent(this, new QEvent(QEvent::UpdateRequest));
}

bool Canvas::make_current() {
  return handle() != nullptr && context_.isValid() && context_.makeCurrent(this);
}

QImage Canvas::picture() {
  if (!make_current()) return {};
  QOpenGLFramebufferObject target(pixels());
  target.bind();
  draw_frame();
  QImage picture = target.toImage();
  target.release();
  picture.setDevicePixelRatio(devicePixelRatio());
  return picture;
}

bool Canvas::event(QEvent* event) {
  switch (event->type()) {
    case QEvent::UpdateRequest: frame_is_requested_ = false; [[fallthrough]];
    case QEvent::Expose: show_frame(); return true;
    case QEvent::Resize: request_frame(); break;
    case QEvent::PlatformSurface:
      if (static_cast<QPlatformSurfaceEvent*>(event)->surfaceEventType() ==
              QPlatformSurfaceEvent::SurfaceAboutToBeDestroyed &&
          make_current())
        content_.release();
      break;
    default: break;
  }
  return QWindow::event(event);
}

void Canvas::show_frame() {
  if (!isExposed()) return;
  if (!context_.isValid()) context_.create();
  if (!make_current()) return;
  draw_frame();
  context_.swapBuffers(this);
}

void Canvas::draw_frame() {
  context_.functions()->glViewport(0, 0, pixels().width(), pixels().height());
  context_.functions()->glDisable(GL_BLEND);
  content_.draw();

  // Through an image, since OpenGL's painter does not smooth its lines.
  if (overlay_.size() != pixels()) overlay_ = QImage(pixels(), QImage::Format_RGBA8888_Premultiplied);
  overlay_.setDevicePixelRatio(devicePixelRatio());
  overlay_.fill(Qt::transparent);
  QPainter painter(&overlay_);
  painter.setFont(host_->font());
  painter.setRenderHint(QPainter::Antialiasing);
  content_.draw_over(painter);
  painter.end();
  QOpenGLPaintDevice frame(pixels());
  QPainter(&frame).drawImage(QRect({}, pixels()), overlay_);
}

}  // namespace skiagram::ui
