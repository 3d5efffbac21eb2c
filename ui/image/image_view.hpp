#pragma once

#include <QTimer>
#include <QWidget>
#include <optional>

#include "ui/image/canvas.hpp"
#include "ui/image/image_renderer.hpp"
#include "ui/model/measurements.hpp"

namespace skiagram::ui {

enum class ImageTool : std::uint8_t { pan, region, profile };

// What the image view draws.
struct Picture {
  std::shared_ptr<const ImageSnapshot> image;
  std::shared_ptr<const ImageSnapshot> beside;  // on the left, in the same window and level
  Shading shading;
  QString unit;
  QString caption;
};

// The detector's image, as seen from the source. The wheel zooms, the left button uses the tool, and the
// right button sets the window and level.
class ImageView : public QWidget {
  Q_OBJECT

 public:
  explicit ImageView(Measurements& measurements);
  ~ImageView() override;

  void show_picture(Picture picture);
  const Picture& picture() const { return picture_; }

  // A notice dims the image and says why it is not current.
  void set_notice(const QString& notice);
  void set_behind(bool behind);
  bool is_current() const { return !behind_ && notice_.isEmpty(); }
  void set_tool(ImageTool tool);
  void fit();

  bool uses_interop() const { return texture_.uses_interop(); }

 Q_SIGNALS:
  void drawn(skiagram::ui::Revision revision);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  Shading shading() const;
  QRectF area(bool of_beside = false) const;
  QRectF placed(const ImageSnapshot& image, const QRectF& within) const;
  QTransform pixels_to_screen() const;
  QString probe_text() const;
  void draw_images();
  void release_gl();
  void draw_overlay(QPainter& painter) const;
  void draw_measurements(QPainter& painter) const;

  Measurements* measurements_;
  Canvas* canvas_;
  QTimer grace_;
  Picture picture_;
  bool texture_is_current_ = false;
  bool beside_is_current_ = false;
  std::unique_ptr<ImageRenderer> renderer_;
  ImageTexture texture_;
  ImageTexture beside_texture_;
  QString notice_;
  bool behind_ = false;
  QString probe_;
  ImageTool tool_ = ImageTool::pan;
  std::optional<DisplayRange> chosen_range_;
  double zoom_ = 1;
  QPointF pan_;
  std::optional<QPointF> mouse_;
  std::optional<QPointF> anchor_;  // where the region or line being drawn began
};

}  // namespace skiagram::ui
