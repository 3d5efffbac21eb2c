#include "engine/photon/view_geometry.hpp"

#include <numbers>

namespace skiagram {
namespace {

// A pencil beam is a very narrow field, so that it has a solid angle to divide by.
constexpr double kNarrowest = 1e-12;
constexpr double kSteepest = 1e12;
constexpr int kArcSteps = 32;

Surface<double> panel_surface(const Panel& panel, const Pose& pose, double distance_mm) {
  const Frame frame = pose.detector * Frame::rotation(to_vec3(panel.tilt_deg));
  Surface<double> surface{frame.origin,         frame.x, frame.y, frame.z, panel.size_mm[0] / 2,
                          panel.size_mm[1] / 2, 0};
  if (panel.curved) surface.radius = panel.radius_mm > 0 ? panel.radius_mm : distance_mm;
  // A curved panel slides along its arc.
  const Vec3 normal = surface.normal_at(panel.offset_mm[0]);
  surface.centre = surface.point(panel.offset_mm[0], panel.offset_mm[1]);
  surface.across = frame.x * dot(normal, frame.y) - frame.y * dot(normal, frame.x);
  surface.normal = normal;
  if (panel.mirror) surface.across = -surface.across;
  return surface;
}

Slopes<double> slopes(double middle_mm, double size_mm, double distance_mm) {
  return {middle_mm / distance_mm, std::max(size_mm / 2 / distance_mm, kNarrowest)};
}

std::vector<Vec3> outline_of(const Surface<double>& surface) {
  const int steps = surface.radius > 0 ? kArcSteps : 1;
  std::vector<Vec3> outline;
  for (const double side : {-1, 1}) {
    for (int step = 0; step <= steps; ++step)
      outline.push_back(
          surface.point(side * (1 - 2.0 * step / steps) * surface.half_width, side * surface.half_height));
  }
  return outline;
}

void collimate_to_detector(const Source& source, ViewGeometry& view) {
  // The focal spot's penumbra falls outside the panel.
  const double reach = source.spot_profile == SpotProfile::even ? 0.5 : 3 / units::kSigmasPerFwhm;
  view.window.half_width += reach * source.focal_spot_mm[0];
  view.window.half_height += reach * source.focal_spot_mm[1];
  const Surface<double> panel = seen_from<double>(view.tube, view.window);
  if (panel.is_square() && panel.centre.y > 0) {
    view.aperture = Aperture::rectangle;
    view.field_across = slopes(panel.centre.x, 2 * panel.half_width, panel.centre.y);
    view.field_up = slopes(panel.centre.z, 2 * panel.half_height, panel.centre.y);
    return;
  }
  const Frame to_tube = view.tube.inverse();
  Bounds bounds;
  for (const Vec3 corner : outline_of(view.window)) {
    const Vec3 point = to_tube.point(corner);
    const Vec3 slope = point / std::max(point.y, length(point) / kSteepest);
    bounds.include({slope, slope});
  }
  // An arc may bulge a little between the points of its outline.
  const double margin = panel.radius > 0 ? 1.002 : 1;
  view.aperture = Aperture::detector;
  view.field_across = slopes(bounds.centre().x, bounds.size().x * margin, 1);
  view.field_up = slopes(bounds.centre().z, bounds.size().z * margin, 1);
}

void collimate(const Project& project, const Pose& pose, ViewGeometry& view) {
  const Source& source = project.source;
  if (source.field == FieldKind::angles && !pose.field_mm) {
    const auto half_slope = [](double degrees) {
      return degrees >= 180
                 ? kSteepest
                 : std::clamp(std::tan(degrees * units::kRadiansPerDegree / 2), kNarrowest, kSteepest);
    };
    view.field_across = {0, half_slope(source.field_deg[0])};
    view.field_up = {0, half_slope(source.field_deg[1])};
    view.half_width_rad = std::max(source.field_deg[0] * units::kRadiansPerDegree / 2, kNarrowest);
    return;
  }
  if (pose.field_mm) {
    view.aperture = Aperture::rectangle;
    view.field_across = slopes(0, (*pose.field_mm)[0], view.distance_mm);
    view.field_up = slopes(0, (*pose.field_mm)[1], view.distance_mm);
  } else if (source.field == FieldKind::detector) {
    collimate_to_detector(source, view);
  } else {
    std::array<double, 2> size{};
    if (source.field == FieldKind::size) size = source.field_mm;
    if (source.field == FieldKind::round) size.fill(source.field_diameter_mm);
    view.aperture = source.field == FieldKind::round ? Aperture::ellipse : Aperture::rectangle;
    view.field_across = slopes(source.field_offset_mm[0], size[0], project.detector.distance_mm);
    view.field_up = slopes(source.field_offset_mm[1], size[1], project.detector.distance_mm);
  }
  if (view.aperture == Aperture::rectangle && view.field_across.middle == 0 && view.field_up.middle == 0) {
    view.aperture = Aperture::centred;
    view.half_width_rad = std::atan(view.field_across.half);
  }
}

}  // namespace

Vec3 ViewGeometry::field_point(double u, double v) const {
  const double steepest = std::tan(85 * units::kRadiansPerDegree);
  const auto slope = [steepest](Slopes<double> field, double at) {
    return std::clamp(field.middle + at * field.half, -steepest, steepest);
  };
  return tube.point(Vec3{slope(field_across, u), 1, slope(field_up, v)} * distance_mm);
}

std::vector<Vec3> ViewGeometry::detector_outline() const {
  return outline_of(panel);
}

std::vector<Vec3> ViewGeometry::field_outline() const {
  if (aperture == Aperture::detector) return detector_outline();
  if (aperture != Aperture::ellipse)
    return {field_point(-1, -1), field_point(1, -1), field_point(1, 1), field_point(-1, 1)};
  std::vector<Vec3> outline;
  for (int step = 0; step < 2 * kArcSteps; ++step) {
    const double angle = std::numbers::pi * step / kArcSteps;
    outline.push_back(field_point(std::cos(angle), std::sin(angle)));
  }
  return outline;
}

bool ViewGeometry::lights(Vec3 point) const {
  const Vec3 seen = tube.inverse().point(point);
  const double u = seen.x / seen.y;
  const double v = seen.z / seen.y;
  // A half cone has the central ray on its very edge.
  const auto within = [](Slopes<double> field, double slope) {
    return std::abs(slope - field.middle) <= field.half + 1e-6;
  };
  return seen.y > 0 && within(field_across, u) && within(field_up, v) &&
         collimator().admits(static_cast<float>(std::lerp(u, field_across.middle, 1e-5)),
                             static_cast<float>(std::lerp(v, field_up.middle, 1e-5)));
}

Collimator ViewGeometry::collimator() const {
  const auto nearest = [](Slopes<double> field) { return std::clamp(0.0, field.low(), field.high()); };
  const auto narrowed = [](Slopes<double> field) {
    return Slopes<float>{static_cast<float>(field.middle), static_cast<float>(field.half)};
  };
  return {.aperture = aperture,
          .across = narrowed(field_across),
          .up = narrowed(field_up),
          .half_width_turns =
              half_width_rad > kNarrowest ? static_cast<float>(half_width_rad / std::numbers::pi) : 0,
          .sin_half_height =
              field_up.half > kNarrowest ? static_cast<float>(std::sin(std::atan(field_up.half))) : 0,
          .least_secant_cubed =
              static_cast<float>(std::pow(length({nearest(field_across), 1, nearest(field_up)}), 3)),
          .window = seen_from<float>(tube, window)};
}

ViewGeometry view_geometry(const Project& project, const Pose& pose) {
  const Panel& panel = project.detector;
  // A fixed detector keeps its own radius and focus while the source sweeps.
  const double nominal_mm = project.scan.path == ScanPath::poses
                                ? length(pose.detector.origin - pose.tube.origin)
                                : panel.distance_mm;
  ViewGeometry view{
      .tube = pose.tube,
      .panel = panel_surface(panel, pose, nominal_mm),
      .panel_offset_mm = {panel.mirror ? -panel.offset_mm[0] : panel.offset_mm[0], panel.offset_mm[1]},
      .distance_mm = nominal_mm,
      .columns = static_cast<std::uint32_t>(panel.pixels[0]),
      .rows = static_cast<std::uint32_t>(panel.pixels[1])};
  view.window = view.panel;
  collimate(project, pose, view);
  return view;
}

}  // namespace skiagram
