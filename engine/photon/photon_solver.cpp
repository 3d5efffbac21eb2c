#include "engine/photon/photon_solver.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace skiagram {
namespace {

Beam beam_of(const ViewGeometry& view, const Geometry& geometry) {
  const double height = view.half_height_rad;
  return {.source = geometry.to_tracking(view.source),
          .across = view.across().as<float>(),
          .forward = view.forward().as<float>(),
          .up = view.up().as<float>(),
          .half_width_turns = static_cast<float>(view.half_width_rad / std::numbers::pi),
          .sin_half_height = static_cast<float>(std::sin(height)),
          .tan_half_height = static_cast<float>(std::tan(height))};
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

std::uint64_t PhotonSolver::bytes_needed(const Scene& scene) {
  Mirror tables;
  scene.spectrum->view(tables);
  scene.geometry->view(tables);
  scene.tables->view(tables);
  scene.majorants->view(tables);
  return tables.bytes() + ImageTally::bytes_needed(view_geometry(scene.project, 0).pixels()) +
         DoseTally::bytes_needed(scene);
}

void PhotonSolver::load(std::shared_ptr<const Scene> scene) {
  scene_ = std::move(scene);
  batch_ = {};
  batch_.seed = static_cast<std::uint64_t>(scene_->project.run.seed);
  batch_.spectrum = spectrum_.on(device_, scene_->spectrum);
  batch_.geometry = geometry_.on(device_, scene_->geometry);
  batch_.tables = tables_.on(device_, scene_->tables);
  batch_.majorants = majorants_.on(device_, scene_->majorants);
  batch_.has_fluorescence = !scene_->tables->fluorescence.empty();
  batch_.share_per_kev = static_cast<float>(1 / scene_->spectrum->highest_kev());
  dose_.reset(device_, *scene_);
  begin_view(view_range(scene_->project.scan).first);

  // An empty batch loads the kernel, so that the first real one is as quick as the rest.
  batch_.dose = dose_.admit(0, 0);
  launch();
}

void PhotonSolver::begin_view(std::uint32_t view) {
  const ViewGeometry pose = view_geometry(scene_->project, view);
  const Geometry& geometry = *scene_->geometry;
  const Vec3 centre = (pose.source + pose.detector_centre) / 2;
  batch_.view = view;
  batch_.beam = beam_of(pose, geometry);
  batch_.detector = detector_of(pose, geometry, scene_->project.detector.is_virtual);
  batch_.world_centre = geometry.to_tracking(centre);
  batch_.world_radius = static_cast<float>(world_radius(pose, geometry, centre));
  image_.reset(device_, pose, scene_->spectrum->highest_kev());
}

void PhotonSolver::transport(std::uint64_t first_history, std::uint64_t histories) {
  for (std::uint64_t done = 0; done < histories; done += batch_.histories) {
    batch_.first_history = first_history + done;
    batch_.histories =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(histories - done, Batch::kMostHistories));
    batch_.image = image_.admit(batch_.histories);
    batch_.dose = dose_.admit(batch_.first_history, batch_.histories);
    launch();
  }
}

void PhotonSolver::launch() {
  if (device_.is_cuda()) {
    transport_on_card(device_, batch_, claimed_.data());
  } else {
    transport_on_cpu(device_, batch_);
  }
}

}  // namespace skiagram
