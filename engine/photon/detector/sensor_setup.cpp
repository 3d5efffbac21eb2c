#include "engine/photon/detector/sensor_setup.hpp"

namespace skiagram {
namespace {

float single(double value) {
  return static_cast<float>(value);
}

}  // namespace

SensorLayer sensor_layer(const Sensor& sensor, const DetectorMatter& matter, double highest_kev) {
  SensorLayer layer{.kind = sensor.kind,
                    .share_per_signal = sensor.kind == SensorKind::counting ? 1 : single(1 / highest_kev),
                    .cover_transmission = 1,
                    .thickness_mm = single(sensor.thickness_mm)};
  if (sensor.has_material()) {
    layer.layer = {matter.layer, 0};
    layer.cover = {matter.cover, 0};
    layer.cover_mm = single(sensor.cover_mm);
    layer.blur_sigma_mm = single(sensor.blur_mm / units::kSigmasPerFwhm);
  }
  // A log-normal gain is never negative, and has exactly this Swank factor.
  if (sensor.has_gain()) layer.gain_log_sigma = single(std::sqrt(-std::log(sensor.swank)));
  if (sensor.kind == SensorKind::counting) {
    layer.resolution_sigma_kev = single(sensor.resolution_kev / units::kSigmasPerFwhm);
    layer.threshold_count = static_cast<std::uint32_t>(sensor.thresholds_kev.size());
    std::ranges::transform(sensor.thresholds_kev, layer.thresholds_kev.begin(), single);
  }
  if (sensor.kind == SensorKind::mcgpu) {
    layer.cover_transmission = single(sensor.cover_transmission);
    layer.layer = {{}, single(1 / sensor.free_paths_mm[0])};
    layer.k_edge_kev = single(sensor.k_edge_and_line_kev[0]);
    layer.k_line_kev = single(sensor.k_edge_and_line_kev[1]);
    layer.k_yield = single(sensor.k_yield);
    layer.k_free_path_mm = single(sensor.free_paths_mm[1]);
  }
  return layer;
}

bool has_grid(const Project& project, std::uint32_t view) {
  const bool is_still = project.scan.path == ScanPath::single || is_still_view(project.scan, view);
  return project.grid.kind != GridKind::none && (is_still || !project.grid.still_view_only);
}

double grid_height_mm(const ScatterGrid& grid) {
  return grid.ratio * (units::kMmPerCm / grid.strips_per_cm - grid.strip_mm);
}

AntiScatterGrid grid_in_view(const Project& project, const DetectorMatter& matter, std::uint32_t view) {
  if (!has_grid(project, view)) return {};
  const ScatterGrid& grid = project.grid;
  const ViewGeometry pose = view_geometry(project, view);
  const double lean_per_mm = 1 / (grid.focus_mm > 0 ? grid.focus_mm : pose.distance_mm);
  // Bending the panel already turns the strips towards the centre of its arc.
  const double bend_per_mm = pose.panel.radius > 0 ? 1 / pose.panel.radius : 0;
  const bool constant = grid.kind == GridKind::mcgpu;
  return {.stops_across = grid.strips != GridStrips::horizontal,
          .stops_up = grid.strips != GridStrips::vertical,
          .period_mm = single(units::kMmPerCm / grid.strips_per_cm),
          .strip_mm = single(grid.strip_mm),
          .height_mm = single(grid_height_mm(grid)),
          .centre_x = single(-pose.panel_offset_mm[0]),
          .centre_y = single(-pose.panel_offset_mm[1]),
          .lean_per_x = single(lean_per_mm - bend_per_mm),
          .lean_per_y = single(lean_per_mm),
          .strip = {matter.strip, constant ? single(1 / grid.free_paths_mm[0]) : 0},
          .gap = {matter.gap, constant ? single(1 / grid.free_paths_mm[1]) : 0}};
}

}  // namespace skiagram
