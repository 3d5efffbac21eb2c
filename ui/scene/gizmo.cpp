#include "ui/scene/gizmo.hpp"

#include <vtkCamera.h>

#include <QMouseEvent>
#include <QPainter>
#include <QWidget>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "engine/project/builtin_phantom.hpp"
#include "ui/support/colour_map.hpp"

namespace skiagram::ui {
namespace {

using Kind = Handle::Kind;

constexpr double kHandlePixels = 56;

Vec3 vec(const double* xyz) {
  return {xyz[0], xyz[1], xyz[2]};
}

double distance_to(const QPolygonF& outline, QPointF point) {
  double nearest = QLineF(outline.front(), point).length();
  for (qsizetype i = 1; i < outline.size(); ++i) {
    const QPointF along = outline[i] - outline[i - 1];
    const double t = std::clamp(
        QPointF::dotProduct(point - outline[i - 1], along) / (QPointF::dotProduct(along, along) + 1e-9), 0.0,
        1.0);
    nearest = std::min(nearest, QLineF(outline[i - 1] + along * t, point).length());
  }
  return nearest;
}

Vec3 half_size_of(const Scene& scene, std::size_t index) {
  Bounds own;
  const std::vector<Piece>& pieces = scene.geometry->layout().pieces;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (scene.inventory.body_of_piece[i] == index)
      own.include(
          bounds_of(pieces[i].shape, placement(scene.project.bodies[index]).inverse() * pieces[i].to_world));
  }
  return own.empty() ? Vec3{} : own.size() / 2;
}

// A handle of the scanner's own pose, as it appears in a view.
Handle carried(Handle handle, const Frame& motion) {
  handle.origin = motion.point(handle.origin);
  handle.axis = motion.vector(handle.axis);
  handle.apply = [apply = handle.apply, back = motion.inverse()](Project& project, Drag drag) {
    drag.shift = back.vector(drag.shift);
    apply(project, drag);
  };
  return handle;
}

}  // namespace

Gizmo::Gizmo(Document& document, Simulation& simulation, QWidget* view, vtkCamera* camera)
    : QObject(view), document_(&document), simulation_(&simulation), view_(view), camera_(camera) {
  view->installEventFilter(this);
}

void Gizmo::set_tool(Tool tool) {
  tool_ = tool;
  hovered_.reset();
  on_change();
}

// Right, up and back, from the camera.
Frame Gizmo::eye() const {
  const Vec3 back = -vec(camera_->GetDirectionOfProjection());
  const Vec3 right = normalized(cross(vec(camera_->GetViewUp()), back));
  return {right, cross(back, right), back, vec(camera_->GetPosition())};
}

double Gizmo::pixels_per_slope() const {
  return view_->height() / 2.0 / std::tan(camera_->GetViewAngle() / 2 * units::kRadiansPerDegree);
}

QPointF Gizmo::on_screen(Vec3 world) const {
  const Vec3 seen = eye().inverse().point(world);
  return QRectF(view_->rect()).center() +
         QPointF(seen.x, -seen.y) * (pixels_per_slope() / std::max(-seen.z, 1e-3));
}

Gizmo::Ray Gizmo::ray_through(QPointF point) const {
  const QPointF slope = (point - QRectF(view_->rect()).center()) / pixels_per_slope();
  return {eye().origin, normalized(eye().vector({slope.x(), -slope.y(), -1}))};
}

std::vector<Handle> Gizmo::handles() const {
  return handles_of(document_->selection());
}

std::vector<Handle> Gizmo::handles_of(const std::string& selection) const {
  const Project& project = document_->project();
  const auto& scene = simulation_->status().scene;
  if (!scene || length(to_vec3(project.source.direction)) == 0) return {};
  if (selection == "source" || selection == "detector") {
    // A list of places leaves nothing of the scanner to drag.
    if (const auto& poses = scene->project.scan.poses; poses && !poses->places.empty()) return {};
    std::vector<Handle> handles = (selection == "source" ? source_handles : detector_handles)(
        project, tool_, scene->geometry->bounds().centre());
    const Pose own = own_pose(scene->project);
    const Pose shown = pose_of(scene->project, nearest_view(scene->project.scan, simulation_->view()));
    const Frame motion =
        selection == "source" ? shown.tube * own.tube.inverse() : shown.detector * own.detector.inverse();
    for (Handle& handle : handles) handle = carried(handle, motion);
    return handles;
  }
  if (const auto meter = index_in("meters", selection)) return meter_handles(project, *meter, tool_);
  const std::optional<std::size_t> body = document_->selected_in("bodies");
  return body ? body_handles(project, *body, tool_, half_size_of(*scene, *body)) : std::vector<Handle>{};
}

QPolygonF Gizmo::outline_of(const Handle& handle) const {
  const double size = kHandlePixels * length(handle.origin - eye().origin) / pixels_per_slope();
  if (handle.kind == Kind::arrow)
    return {on_screen(handle.origin + handle.axis * (size / 4)),
            on_screen(handle.origin + handle.axis * size)};
  if (handle.kind != Kind::ring) return {on_screen(handle.origin)};
  const Vec3 first = normalized(cross(handle.axis, {0.3, 0.5, 0.8}));
  QPolygonF ring;
  for (int step = 0; step <= 48; ++step) {
    const double angle = step * std::numbers::pi / 24;
    ring << on_screen(handle.origin +
                      (first * std::cos(angle) + cross(handle.axis, first) * std::sin(angle)) *
                          (0.85 * size));
  }
  return ring;
}

std::optional<Handle> Gizmo::handle_at(QPointF point, const std::string& selection) const {
  std::optional<Handle> found;
  double nearest = 8;
  for (const Handle& handle : handles_of(selection)) {
    const double distance = distance_to(outline_of(handle), point) - (handle.kind == Kind::free ? 6 : 0);
    if (distance >= nearest) continue;
    nearest = distance;
    found = handle;
  }
  return found;
}

void Gizmo::draw(QPainter& painter) const {
  const std::optional<Handle> active = grab_ ? grab_->handle : hovered_;
  for (const Handle& handle : handles()) {
    const bool lit = active && active->kind == handle.kind && length(active->axis - handle.axis) < 1e-6;
    const QColor colour = lit ? QColor(Qt::white) : handle.colour;
    const QPolygonF outline = outline_of(handle);
    painter.setPen(QPen(colour, 2.2, Qt::SolidLine, Qt::RoundCap));
    painter.setBrush(Qt::NoBrush);
    painter.drawPolyline(outline);
    if (handle.kind == Kind::free) painter.drawEllipse(outline[0], 9, 9);
    painter.setBrush(colour);
    if (handle.kind == Kind::grip) painter.drawRect(QRectF(outline[0] - QPointF(3.5, 3.5), QSizeF(7, 7)));
    if (handle.kind == Kind::arrow) {
      const QPointF along = (outline[1] - outline[0]) / (QLineF(outline[0], outline[1]).length() + 1e-9);
      const QPointF across(-along.y(), along.x());
      painter.drawPolygon(QPolygonF{outline[1] + along * 5, outline[1] - along * 4 + across * 3.5,
                                    outline[1] - along * 4 - across * 3.5});
    }
  }
  if (active) draw_badge(painter, view_->rect(), Qt::AlignLeft | Qt::AlignTop, active->name);
}

bool Gizmo::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Leave && std::exchange(hovered_, std::nullopt)) on_change();
  const auto* mouse = dynamic_cast<QMouseEvent*>(event);
  if (mouse == nullptr) return false;
  const QPointF point = mouse->position();
  if (event->type() == QEvent::MouseMove) {
    if (grab_) {
      drag_to(*grab_, point);
    } else if (mouse->buttons() == Qt::NoButton) {
      const bool had_one = hovered_.has_value();
      hovered_ = handle_at(point, document_->selection());
      if (had_one || hovered_) on_change();
    }
    return grab_.has_value();
  }
  if (mouse->button() != Qt::LeftButton) return grab_.has_value();
  if (event->type() != QEvent::MouseButtonRelease) return press(point);
  if (!grab_) {
    if (QLineF(point, pressed_at_).length() < 4) pick(point);
    return false;
  }
  grab_.reset();
  document_->end_gesture();
  on_change();
  return true;
}

bool Gizmo::press(QPointF point) {
  pressed_at_ = point;
  std::optional<Handle> handle = handle_at(point, document_->selection());
  // The tube can be taken hold of whatever is selected.
  if (const std::optional<Handle> tube = handle_at(point, "source");
      !handle && tube && tube->kind == Kind::free) {
    document_->select("source");
    handle = tube;
  }
  if (!handle) return false;
  grab_ = Grab{*handle, point, document_->project(), point};
  document_->begin_gesture();
  return true;
}

void Gizmo::drag_to(Grab& grab, QPointF point) {
  const Handle& handle = grab.handle;
  const auto reached = [&](QPointF pixel) {
    const Ray ray = ray_through(pixel);
    const Vec3 offset = handle.origin - ray.origin;
    if (handle.kind == Kind::free)
      return ray.direction * (dot(offset, eye().z) / dot(ray.direction, eye().z));
    // The point of the axis that is nearest the ray.
    const double cosine = dot(handle.axis, ray.direction);
    return handle.axis * ((cosine * dot(offset, ray.direction) - dot(offset, handle.axis)) /
                          std::max(1 - cosine * cosine, 1e-3));
  };
  const QPointF centre = on_screen(handle.origin);
  const double turned = std::remainder(QLineF(centre, grab.last).angleTo(QLineF(centre, point)), 360);
  grab.degrees += dot(handle.axis, eye().origin - handle.origin) > 0 ? turned : -turned;
  grab.last = point;
  document_->edit(handle.name, [&](Project& project) {
    project = grab.before;
    handle.apply(project, {reached(point) - reached(grab.start), grab.degrees, snaps_});
  });
}

// The latest body along the ray, so that what lies inside a body can be picked through it.
void Gizmo::pick(QPointF point) {
  const auto& scene = simulation_->status().scene;
  if (!scene || scene->project.bodies != document_->project().bodies) return;
  const Ray ray = ray_through(point);
  const Geometry& geometry = *scene->geometry;
  const double middle = dot(geometry.bounds().centre() - ray.origin, ray.direction);
  std::optional<std::uint32_t> topmost;
  for (int step = -1000; step <= 1000; ++step) {
    const Geometry::Found found =
        geometry.find(ray.origin + ray.direction * (middle + length(geometry.bounds().size()) * step / 2000));
    if (found.piece != CellGrid::kNoPiece)
      topmost = std::max(topmost.value_or(0), scene->inventory.body_of_piece[found.piece]);
  }
  const ViewGeometry view =
      view_geometry(scene->project, nearest_view(scene->project.scan, simulation_->view()));
  const QPolygonF panel{on_screen(view.detector_point(-1, -1)), on_screen(view.detector_point(1, -1)),
                        on_screen(view.detector_point(1, 1)), on_screen(view.detector_point(-1, 1))};
  if (topmost) {
    document_->select("bodies", *topmost);
  } else if (panel.containsPoint(point, Qt::OddEvenFill)) {
    document_->select("detector");
  }
}

}  // namespace skiagram::ui
