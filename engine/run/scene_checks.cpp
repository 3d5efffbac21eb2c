#include "engine/run/scene_checks.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "engine/core/random.hpp"
#include "engine/core/text.hpp"
#include "engine/photon/photon_solver.hpp"

namespace skiagram {
namespace {

constexpr std::uint32_t kSamples = 4096;

bool is_solid_at(const Geometry& geometry, Vec3 point) {
  const Matter matter = geometry.find(point).matter;
  return matter.region != Matter::kSurroundings && matter.density > kSolidDensity;
}

// The sampled points are a little in front of the panel, so that one which a body rests on passes.
bool detector_meets_a_body(const Geometry& geometry, const ViewGeometry& view) {
  const Frame panel{view.detector_point(1, 0) - view.detector_centre,
                    view.detector_point(0, 1) - view.detector_centre, view.forward(), view.detector_centre};
  const Bounds near = geometry.bounds().mapped(panel.inverse());
  if (!near.overlaps({{-1, -1, 0}, {1, 1, 0}})) return false;
  for (std::uint32_t i = 0; i < kSamples; ++i) {
    const Vec3 at = quasi_random_point(i).as<double>();
    const Vec3 point =
        view.detector_point(std::lerp(std::max(near.low.x, -1.0), std::min(near.high.x, 1.0), at.x),
                            std::lerp(std::max(near.low.y, -1.0), std::min(near.high.y, 1.0), at.y));
    if (is_solid_at(geometry, point + view.forward() * 0.01)) return true;
  }
  return false;
}

// Whether matter lies on the left or right edge of what both the field and the detector cover.
bool field_cuts_a_body(const Geometry& geometry, const ViewGeometry& view) {
  const Frame beam{view.across(), view.forward(), view.up(), view.source};
  const Vec3 field = beam.inverse().point(view.field_point(1, 1));
  const Vec3 panel = beam.inverse().point(view.detector_point(1, 1));
  const Bounds near = geometry.bounds().mapped(beam.inverse());
  for (std::uint32_t i = 0; i < kSamples; ++i) {
    const Vec3 at = quasi_random_point(i).as<double>();
    const double depth = std::clamp(std::lerp(near.low.y, near.high.y, at.x) / field.y, 0.0, 1.0);
    const Vec3 edge{std::copysign(std::min(field.x, panel.x), at.z - 0.5), field.y,
                    std::min(field.z, panel.z) * (2 * at.y - 1)};
    if (is_solid_at(geometry, beam.point(edge * depth))) return true;
  }
  return false;
}

// True only when the detector's plane, or one of the field's five faces, has the whole box behind it.
bool outside_field(const Bounds& body, const ViewGeometry& view) {
  if (dot(body.centre() - view.detector_centre, view.forward()) >
      dot(body.size() / 2, absolute(view.forward())))
    return true;
  if (view.half_width_rad > std::numbers::pi / 2) return false;
  const auto side = [&](Vec3 axis, double angle) {
    return view.forward() * std::sin(angle) + axis * std::cos(angle);
  };
  const std::array inward{view.forward(), side(view.across(), view.half_width_rad),
                          side(-view.across(), view.half_width_rad), side(view.up(), view.half_height_rad),
                          side(-view.up(), view.half_height_rad)};
  return std::ranges::any_of(inward, [&](Vec3 normal) {
    return dot(body.centre() - view.source, normal) + dot(body.size() / 2, absolute(normal)) < 0;
  });
}

// Such as "views 3-7, 12"; empty when the test holds for none.
template <class Test>
std::string views_where(const Scene& scene, Test test) {
  const ViewRange range = view_range(scene.project.scan);
  std::vector<char> holds(range.count());
  tbb::parallel_for(range.first, range.end, [&](std::uint32_t view) {
    holds[view - range.first] = test(*scene.geometry, view_geometry(scene.project, view)) ? 1 : 0;
  });
  std::string list;
  for (auto run = std::ranges::find(holds, 1); run != holds.end(); run = std::find(run, holds.end(), 1)) {
    if (list.size() > 80) return "views " + list + " and more";
    const auto first = run - holds.begin() + range.first;
    run = std::find(run, holds.end(), 0);
    const auto last = run - holds.begin() + range.first - 1;
    list += (list.empty() ? "" : ", ") +
            (first == last ? std::to_string(first) : fmt::format("{}-{}", first, last));
  }
  if (list.empty()) return list;
  return (std::ranges::count(holds, 1) == 1 ? "view " : "views ") + list;
}

void check_bodies_are_lit(const Scene& scene, std::vector<Problem>& warnings) {
  std::vector<Bounds> bodies(scene.project.bodies.size());
  const std::vector<Piece>& pieces = scene.geometry->layout().pieces;
  for (std::size_t i = 0; i < pieces.size(); ++i)
    bodies[scene.inventory.body_of_piece[i]].include(pieces[i].bounds());
  const ViewRange range = view_range(scene.project.scan);
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    bool lit = bodies[i].empty();
    for (std::uint32_t view = range.first; view < range.end && !lit; ++view)
      lit = !outside_field(bodies[i], view_geometry(scene.project, view));
    if (lit) continue;
    warnings.push_back({Severity::warning, fmt::format("bodies[{}].center_mm", i),
                        fmt::format("{} is outside the field or behind the detector. Check the positions and "
                                    "their units, if it should be imaged.",
                                    in_quotes(scene.project.bodies[i].name))});
  }
}

}  // namespace

std::vector<Problem> check_set_up(const Scene& scene) {
  std::vector<Problem> warnings;
  if (const std::string views = views_where(scene, detector_meets_a_body); !views.empty()) {
    warnings.push_back(
        {Severity::warning, "detector.distance_mm",
         fmt::format("The detector passes through a body in {}. Move it further from the source.", views)});
  }
  // Collimating within the patient is usual in a radiograph, but spoils a reconstruction.
  if (scene.project.scan.path != ScanPath::single) {
    if (const std::string views = views_where(scene, field_cuts_a_body); !views.empty()) {
      warnings.push_back({Severity::warning, "detector.size_mm",
                          fmt::format("The field cuts off a body at the side in {}. Widen the field and the "
                                      "detector, if the scan is to be reconstructed.",
                                      views)});
    }
  }
  check_bodies_are_lit(scene, warnings);
  return warnings;
}

void require_memory(const Scene& scene, std::uint64_t memory_bytes) {
  const std::uint64_t voxels = scene.dose_grid ? element_count(scene.dose_grid->size) : 0;
  const std::uint64_t pixels = view_geometry(scene.project, 0).pixels();
  // Beside the tallies: each voxel's mass, dose and error, and a view's images on their way to disk.
  const std::uint64_t needed = PhotonSolver::bytes_needed(scene) + (voxels * 3 + pixels * 16) * sizeof(float);
  if (needed <= memory_bytes) return;
  const bool dose_is_larger = DoseTally::bytes_needed(scene) > image_bytes_needed(scene.project);
  const std::string dose_key =
      scene.project.dose.grid == DoseGridKind::regular ? "dose.spacing_mm" : "dose.grid";
  throw InputError::at_key(
      dose_is_larger ? dose_key : "detector.pixels",
      fmt::format("The run needs {} of memory and this machine has {}. Use fewer {}.", format_bytes(needed),
                  format_bytes(memory_bytes), dose_is_larger ? "dose voxels" : "pixels"));
}

}  // namespace skiagram
