#include "engine/run/scanner_checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/project/scan_plan.hpp"
#include "engine/run/ctdi.hpp"

namespace skiagram {
namespace {

using Warning = std::optional<Problem>;

Warning warn_unless(bool holds, std::string key, std::string message) {
  if (holds) return std::nullopt;
  return Problem{Severity::warning, std::move(key), std::move(message)};
}

bool within_factor(double ratio, double factor) {
  return ratio < factor && ratio > 1 / factor;
}

Warning check_output(const Scene& scene) {
  const double ratio = scene.source->emitter(0).radiation().output_ratio();
  return warn_unless(
      within_factor(ratio, 4), "source.output_ugy_per_mas",
      fmt::format("The output is {:.2g} times the model's. Check that it is in µGy per mAs, at 1 m.", ratio));
}

Warning check_grid(const Project& project, const ViewGeometry& view) {
  if (project.grid.kind != GridKind::focused || project.grid.focus_mm == 0) return std::nullopt;
  // A long focus is how a parallel grid is given.
  return warn_unless(project.grid.focus_mm > view.distance_mm / 2, "grid.focus_mm",
                     fmt::format("The grid is focused at {:g} mm but lies at {:.0f} mm, so it cuts off the "
                                 "image's sides. Check the unit.",
                                 project.grid.focus_mm, view.distance_mm));
}

Warning check_axis(const Scan& scan, const ViewGeometry& view) {
  if (!scan.turns() || view_count(scan) < 2) return std::nullopt;
  // Of the plane that holds the axis and the source.
  const Vec3 to_centre = to_vec3(scan.isocenter_mm) - view.source();
  const Vec3 normal = cross(normalized(to_vec3(scan.axis)), to_centre);
  if (length(normal) < 0.01 * length(to_centre))
    return warn_unless(false, "scan.axis",
                       "The axis runs through the source, which therefore never moves round the bodies. Give "
                       "an axis across the beam.");
  const auto side_of = [&](double u, double v) {
    return dot(view.detector_point(u, v) - view.source(), normal);
  };
  const auto [least, most] = std::minmax({side_of(-1, -1), side_of(-1, 1), side_of(1, -1), side_of(1, 1)});
  return warn_unless(least <= 0 && most >= 0, "detector.offset_mm",
                     "The detector never sees the axis, so the scan cannot be reconstructed. Offset it by "
                     "less than half its width.");
}

Warning check_currents(const Project& project) {
  const Scan& scan = project.scan;
  if (!scan.is_regular() || scan.modulation != Modulation::position) return std::nullopt;
  const auto [low, high] = table_travel_mm(project);
  // Positions are often listed at the middles of slices, just short of the scan's ends.
  const double margin = 0.05 * (high - low);
  return warn_unless(scan.current_at.front() < low + margin && scan.current_at.back() > high - margin,
                     "scan.modulation",
                     fmt::format("The currents cover {:g} to {:g} mm of a scan from {:g} to {:g} mm, and are "
                                 "held level beyond. Check where the positions start.",
                                 scan.current_at.front(), scan.current_at.back(), low, high));
}

Warning check_collimation(const Project& project) {
  if (!project.exposure.wants_ctdi() || project.exposure.collimation_mm == 0) return std::nullopt;
  const double beam_mm = beam_width_mm(project);
  return warn_unless(within_factor(project.exposure.collimation_mm / beam_mm, 4), "exposure.collimation_mm",
                     fmt::format("The beam is {:.3g} mm wide at the isocentre, far from this collimation. "
                                 "Give the width of all rows together, in mm.",
                                 beam_mm));
}

}  // namespace

std::vector<Problem> check_scanner_set_up(const Scene& scene) {
  const Project& project = scene.project;
  const ViewGeometry view = view_geometry(project, view_range(project.scan).first);
  std::vector<Problem> warnings = scene.source->warnings();
  for (const Warning& warning :
       {check_output(scene), check_grid(project, view), check_axis(project.scan, view),
        check_currents(project), check_collimation(project)}) {
    if (warning) warnings.push_back(*warning);
  }
  return warnings;
}

void require_countable_photons(const Sensor& sensor, const SourcePlan& source) {
  if (sensor.kind != SensorKind::counting ||
      sensor.thresholds_kev.back() < source.highest_kev() + sensor.resolution_kev)
    return;
  throw InputError::at_key("sensor.thresholds_kev",
                           fmt::format("No photon reaches the threshold of {:g} keV, since the spectrum ends "
                                       "at {:.3g} keV. Lower or remove it.",
                                       sensor.thresholds_kev.back(), source.highest_kev()));
}

}  // namespace skiagram
