#include "ui/scene/overlays.hpp"

#include <vtkNew.h>
#include <vtkSphereSource.h>

#include <algorithm>
#include <cmath>

#include "engine/photon/tracks.hpp"
#include "ui/support/colour_map.hpp"
#include "ui/support/theme.hpp"

namespace skiagram::ui {
namespace {

Outline corners(const ViewGeometry& view, Vec3 (ViewGeometry::*point)(double, double) const) {
  return {(view.*point)(-1, -1), (view.*point)(1, -1), (view.*point)(1, 1), (view.*point)(-1, 1),
          (view.*point)(-1, -1)};
}

Outline source_path(Project project) {
  // More points than views, so that a scan of four views still shows a circle.
  constexpr std::uint32_t kPoints = 720;
  Scan& scan = project.scan;
  const auto views = static_cast<double>(scan.views);
  const bool closed = scan.step_deg == 0 && scan.path == ScanPath::circle;
  const double share = (closed ? views : views - 1) / kPoints;
  scan.step_deg = (scan.step_deg != 0 ? scan.step_deg : 360 / views) * share;
  scan.feed_mm *= share;
  Outline path;
  for (std::uint32_t i = 0; i <= kPoints && share > 0; ++i) path.push_back(view_geometry(project, i).source);
  return path;
}

}  // namespace

std::vector<Surface> scanner_surfaces(const Project& project, std::uint32_t view_number) {
  const ViewGeometry view = view_geometry(project, view_number);
  const Outline field = corners(view, &ViewGeometry::field_point);
  const Outline panel = corners(view, &ViewGeometry::detector_point);
  std::vector<Outline> sides;
  std::vector<Outline> edges{field};
  for (std::size_t i = 0; i < 4; ++i) {
    sides.push_back({view.source, field[i], field[i + 1]});
    edges.push_back({view.source, field[i]});
  }
  const vtkNew<vtkSphereSource> spot;
  spot->SetCenter(view.source.x, view.source.y, view.source.z);
  spot->SetRadius(view.distance_mm() / 70);
  spot->SetThetaResolution(20);
  spot->SetPhiResolution(12);
  spot->Update();

  std::vector<Surface> surfaces{{spot->GetOutput(), kBeamColour},
                                unlit(polygons(sides), kBeamColour, 0.05),
                                unlit(polylines(edges), kBeamColour, 0.7, 1),
                                unlit(polygons({{panel.begin(), panel.end() - 1}}), kAccent, 0.3),
                                unlit(polylines({panel}), kAccent.lighter(120), 1, 2)};
  if (project.scan.path != ScanPath::single)
    surfaces.push_back(unlit(polylines({source_path(project)}), kCanvasText, 0.6));
  return surfaces;
}

QColor isodose_colour(double share) {
  return colour_at(ColourMap::heat, share + 0.2);
}

std::vector<Surface> track_surfaces(const std::shared_ptr<const Scene>& scene, std::uint32_t view_number) {
  std::array<std::vector<Outline>, kTrackStyles.size()> lines;
  const double cross_mm = length(scene->geometry->bounds().size()) / 200;
  for (const Flight& flight : sample_tracks(scene, view_number, 60)) {
    lines.at(static_cast<std::size_t>(flight.cause)).push_back({flight.from, flight.to});
    for (const Vec3 arm : {Vec3{cross_mm, 0, 0}, Vec3{0, cross_mm, 0}, Vec3{0, 0, cross_mm}}) {
      if (flight.ends_absorbed) lines.back().push_back({flight.to - arm, flight.to + arm});
    }
  }
  std::vector<Surface> surfaces;
  surfaces.reserve(lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i)
    surfaces.push_back(unlit(polylines(lines.at(i)), kTrackStyles.at(i).colour, i == 0 ? 0.35 : 1, 1.3F));
  return surfaces;
}

std::vector<Surface> isodose_surfaces(const DoseSnapshot& dose) {
  if (dose.reference_mgy <= 0) return {};
  // About 48 samples a side: fine grids are averaged and coarse ones repeated.
  const Index3 from = dose.mgy.size;
  const Vec3 extent =
      from.as<double>() * Vec3{length(dose.to_world.x), length(dose.to_world.y), length(dose.to_world.z)};
  Index3 size;
  for (int axis = 0; axis < 3; ++axis)
    size[axis] = 2 + static_cast<std::uint32_t>(48 * extent[axis] / std::max({extent.x, extent.y, extent.z}));
  const Vec3 step = from.as<double>() / size.as<double>();
  std::vector<float> samples(element_count(size));
  for_each_index({}, size, [&](Index3 at) {
    const Index3 first = (at.as<double>() * step).as<std::uint32_t>();
    Index3 end = ((at + Index3{1, 1, 1}).as<double>() * step).as<std::uint32_t>();
    for (int axis = 0; axis < 3; ++axis) end[axis] = std::clamp(end[axis], first[axis] + 1, from[axis]);
    float& sample = samples[flat_index(at, size)];
    // The cap keeps one lucky voxel of air from making a surface.
    for_each_index(first, end, [&](Index3 voxel) {
      sample += std::min(dose.mgy.means[flat_index(voxel, from)] / dose.reference_mgy, 2.0F);
    });
    sample /= static_cast<float>(element_count(end - first));
  });

  const auto image = smoothed(padded_image(samples, size), 0.6);
  std::vector<Surface> surfaces;
  surfaces.reserve(kIsodoseShares.size());
  for (const double share : kIsodoseShares) {
    surfaces.push_back({transformed(isosurface(image, share), dose.to_world * Frame::scaling(step)),
                        isodose_colour(share), 0.1 + 1.3 * share * share + 0.3 * share});
  }
  return surfaces;
}

}  // namespace skiagram::ui
