#pragma once

#include <QOpenGLWidget>
#include <optional>

#include "ui/image/image_renderer.hpp"
#include "ui/model/snapshot.hpp"

namespace skiagram::ui {

// The detector's image, as seen from the source. The wheel zooms, the left button pans, and the right
// button sets the window and level.
class ImageView : public QOpenGLWidget {
  Q_OBJECT

 public:
  ImageView();
  ~ImageView() override;

  void show_image(std::shared_ptr<const ImageSnapshot> image);

  // A notice dims the image and says why it is not current.
  void set_notice(const QString& notice);
  void set_logarithmic(bool logarithmic);
  void fit();

  bool uses_interop() const { return texture_ && texture_->uses_interop(); }

 protected:
  void initializeGL() override;
  void paintGL() override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  Shading shading() const;
  QRectF picture_area() const;
  QRectF image_rect() const;
  QString probe_text() const;
  void draw_overlay(QPainter& painter) const;
  void release_gl();

  std::shared_ptr<const ImageSnapshot> image_;
  bool texture_is_current_ = false;
  std::unique_ptr<ImageRenderer> renderer_;
  std::unique_ptr<ImageTexture> texture_;
  QString notice_;
  QString probe_;
  bool logarithmic_ = true;
  std::optional<DisplayRange> chosen_range_;
  double zoom_ = 1;
  QPointF pan_;
  std::optional<QPointF> mouse_;
};

}  // namespace skiagram::ui
