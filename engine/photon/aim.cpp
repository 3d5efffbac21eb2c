#include "engine/photon/aim.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/photon/view_geometry.hpp"

namespace skiagram {
namespace {

Beam beam_of(const ViewGeometry& view, const Geometry& geometry, const Source& source) {
  // A pencil beam is a very narrow field, so that it has a solid angle to divide by.
  const double width = std::max(view.half_width_rad, 1e-12);
  const double height = std::max(view.half_height_rad, 1e-12);
  const double pyramid = 4 * std::asin(std::sin(width) * std::sin(height));
  const bool reaches_back = width > std::numbers::pi / 2;
  return {.source = geometry.to_tracking(view.source),
          .across = view.across().as<float>(),
          .forward = view.forward().as<float>(),
          .up = view.up().as<float>(),
          .spot_half_width = static_cast<float>(source.focal_spot_mm[0] / 2),
          .spot_half_height = static_cast<float>(source.focal_spot_mm[1] / 2),
          .half_width_turns = static_cast<float>(view.half_width_rad / std::numbers::pi),
          .sin_half_height = static_cast<float>(std::sin(view.half_height_rad)),
          .tan_half_width = reaches_back ? kNever : static_cast<float>(std::tan(width)),
          .tan_half_height = static_cast<float>(std::tan(height)),
          .solid_angle = static_cast<float>(reaches_back ? 8 * height - pyramid : pyramid)};
}

Bounds detector_bounds(const ViewGeometry& view) {
  Bounds bounds;
  for (const double u : {-1, 1}) {
    for (const double v : {-1, 1}) bounds.include({view.detector_point(u, v), view.detector_point(u, v)});
  }
  return bounds;
}

Detector detector_of(const ViewGeometry& view, const Geometry& geometry, bool is_virtual) {
  return {.centre = geometry.to_tracking(view.detector_centre),
          .normal = view.forward().as<float>(),
          .columns_per_mm = (view.column_step / dot(view.column_step, view.column_step)).as<float>(),
          .rows_per_mm = (view.row_step / dot(view.row_step, view.row_step)).as<float>(),
          .column_mm = static_cast<float>(length(view.column_step)),
          .row_mm = static_cast<float>(length(view.row_step)),
          .distance_mm = static_cast<float>(view.distance_mm()),
          .columns = view.columns,
          .rows = view.rows,
          .is_virtual = is_virtual,
          .among_bodies = !is_virtual && detector_bounds(view).overlaps(geometry.bounds())};
}

double world_radius(const ViewGeometry& view, const Geometry& geometry, Vec3 centre) {
  double radius = length(view.detector_point(1, 1) - centre);
  for (int corner = 0; corner < 8; ++corner)
    radius = std::max(radius, length(geometry.bounds().corner(corner) - centre));
  // The margin keeps medium behind the source, and round a scene of any size.
  return 1.25 * radius;
}

}  // namespace

Batch ResidentScene::batch_on(const Device& device, const Scene& scene) {
  Batch batch{};
  batch.seed = static_cast<std::uint64_t>(scene.project.run.seed);
  batch.spectrum = spectrum_.on(device, scene.spectrum);
  batch.geometry = geometry_.on(device, scene.geometry);
  batch.tables = tables_.on(device, scene.tables);
  batch.majorants = majorants_.on(device, scene.majorants);
  batch.has_fluorescence = !scene.tables->fluorescence.empty();
  batch.share_per_kev = static_cast<float>(1 / scene.spectrum->highest_kev());
  return batch;
}

void aim(Batch& batch, const Scene& scene, std::uint32_t view) {
  const ViewGeometry pose = view_geometry(scene.project, view);
  const Geometry& geometry = *scene.geometry;
  const Vec3 centre = (pose.source + pose.detector_centre) / 2;
  batch.view = view;
  batch.beam = beam_of(pose, geometry, scene.project.source);
  batch.detector = detector_of(pose, geometry, scene.project.detector.is_virtual);
  batch.world = {geometry.to_tracking(centre), static_cast<float>(world_radius(pose, geometry, centre))};
}

}  // namespace skiagram
