#pragma once

#include <QObject>
#include <QPolygonF>
#include <optional>

#include "ui/model/simulation.hpp"
#include "ui/scene/handles.hpp"

class QPainter;
class vtkCamera;

namespace skiagram::ui {

// Draws the selection's handles over a 3D view, and takes from the view's mouse what picks and drags. The
// rest goes on to the camera.
class Gizmo : public QObject {
 public:
  Gizmo(Document& document, Simulation& simulation, QWidget* view, vtkCamera* camera);

  void set_tool(Tool tool);
  void set_snapping(bool snaps) { snaps_ = snaps; }
  void draw(QPainter& painter) const;

  QPointF on_screen(Vec3 world) const;
  std::vector<Handle> handles() const;

  // In the view's pixels: a line for an arrow or a ring, or else one point.
  QPolygonF outline_of(const Handle& handle) const;

  std::function<void()> on_change;

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  struct Ray {
    Vec3 origin;
    Vec3 direction;
  };

  struct Grab {
    Handle handle;
    QPointF start;
    Project before;
    QPointF last;
    double degrees = 0;
  };

  Frame eye() const;
  double pixels_per_slope() const;
  Ray ray_through(QPointF point) const;
  std::vector<Handle> handles_of(const std::string& selection) const;
  std::optional<Handle> handle_at(QPointF point, const std::string& selection) const;
  bool press(QPointF point);
  void drag_to(Grab& grab, QPointF point);
  void pick(QPointF point);

  Document* document_;
  Simulation* simulation_;
  QWidget* view_;
  vtkCamera* camera_;
  Tool tool_ = Tool::move;
  bool snaps_ = false;
  QPointF pressed_at_;
  std::optional<Grab> grab_;
  std::optional<Handle> hovered_;
};

}  // namespace skiagram::ui
