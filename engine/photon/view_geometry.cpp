#include "engine/photon/view_geometry.hpp"

#include <algorithm>
#include <cmath>

namespace skiagram {
namespace {

std::array<double, 2> half_angles(const Project& project) {
  const Source& source = project.source;
  if (source.field == FieldKind::angles) {
    return {source.field_deg[0] * units::kRadiansPerDegree / 2,
            source.field_deg[1] * units::kRadiansPerDegree / 2};
  }
  const auto& size = source.field == FieldKind::size ? source.field_mm : project.detector.size_mm;
  const double distance = project.detector.distance_mm;
  return {std::atan(size[0] / 2 / distance), std::atan(size[1] / 2 / distance)};
}

}  // namespace

Vec3 ViewGeometry::field_point(double u, double v) const {
  const auto reach = [this](double angle) {
    return distance_mm() * std::tan(std::min(angle, 85 * units::kRadiansPerDegree));
  };
  return detector_centre + across() * (u * reach(half_width_rad)) + up() * (v * reach(half_height_rad));
}

Frame scan_motion(const Scan& scan, std::uint32_t view) {
  if (scan.path == ScanPath::single) return {};
  const double step_deg = scan.step_deg != 0 ? scan.step_deg : 360.0 / static_cast<double>(scan.views);
  const Vec3 axis{scan.axis_mm[0], scan.axis_mm[1], 0};
  const Vec3 feed{0, 0, scan.path == ScanPath::helix ? scan.feed_mm * view : 0};
  return Frame::translation(axis + feed) * Frame::rotation({0, 0, step_deg * view}) *
         Frame::translation(-axis);
}

ViewRange view_range(const Scan& scan) {
  if (scan.path == ScanPath::single) return {};
  const std::int64_t end = scan.last_view < 0 ? scan.views : scan.last_view + 1;
  return {static_cast<std::uint32_t>(scan.first_view), static_cast<std::uint32_t>(end)};
}

ViewGeometry view_geometry(const Project& project, std::uint32_t view) {
  const Vec3 forward = normalized(to_vec3(project.source.direction));
  // Rows are level. A vertical beam has them along x.
  const bool vertical = std::hypot(forward.x, forward.y) < 1e-4;
  const Vec3 across = normalized(vertical ? Vec3{1, 0, 0} - forward * forward.x : cross(forward, {0, 0, 1}));
  const Vec3 up = cross(across, forward);

  const Panel& panel = project.detector;
  const Frame moved = scan_motion(project.scan, view);
  const Vec3 source = to_vec3(project.source.position_mm);
  const auto [half_width, half_height] = half_angles(project);
  return {.source = moved.point(source),
          .detector_centre = moved.point(source + forward * panel.distance_mm),
          .column_step = moved.vector(across * (panel.size_mm[0] / static_cast<double>(panel.pixels[0]))),
          .row_step = moved.vector(up * (panel.size_mm[1] / static_cast<double>(panel.pixels[1]))),
          .columns = static_cast<std::uint32_t>(panel.pixels[0]),
          .rows = static_cast<std::uint32_t>(panel.pixels[1]),
          .half_width_rad = half_width,
          .half_height_rad = half_height};
}

}  // namespace skiagram
