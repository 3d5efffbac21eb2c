#pragma once

#include <QWidget>
#include <optional>

#include "ui/model/simulation.hpp"

namespace skiagram::ui {

// The curve from CT number to density, and the materials' bands, over a histogram of the project's CT. Points
// and the bands' edges can be dragged, and the slices and the image follow.
class CalibrationView : public QWidget {
 public:
  CalibrationView(Document& document, Simulation& simulation);

  QPointF on_screen(double ct_number, double density_g_cm3) const;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  struct Handle {
    bool is_point;  // otherwise the start of a band
    std::size_t number;
  };

  void follow_project();
  void follow_scene();
  void commit(Calibration curve, bool keeps_bands);
  QRectF plot_area() const;
  QPointF in_plot(QPointF point) const;
  std::optional<Handle> handle_at(QPointF point) const;
  void draw_bands(QPainter& painter) const;
  void draw_histogram(QPainter& painter) const;
  void draw_axes(QPainter& painter) const;

  Document* document_;
  Simulation* simulation_;
  std::optional<Calibration> curve_;  // spelled out; nothing while the project's is at fault
  std::shared_ptr<const VoxelVolume> ct_;
  double low_ = -1100;
  double high_ = 3100;
  double densest_ = 3;
  std::optional<Handle> held_;
  std::optional<QPointF> pointer_;
};

}  // namespace skiagram::ui
