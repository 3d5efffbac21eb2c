#include "ui/scene/overlays.hpp"

#include <vtkCellData.h>
#include <vtkFloatArray.h>
#include <vtkUnsignedCharArray.h>

#include <algorithm>
#include <cmath>

#include "engine/io/export/skin_mesh.hpp"
#include "engine/photon/tracks.hpp"
#include "ui/support/colour_map.hpp"
#include "ui/support/theme.hpp"

namespace skiagram::ui {

namespace {

// Lit by the smoothed normals, so that the voxels' steps do not show.
Surface skin_surface(const SkinDose& skin) {
  const vtkNew<vtkUnsignedCharArray> colours;
  const vtkNew<vtkFloatArray> normals;
  colours->SetNumberOfComponents(3);
  normals->SetNumberOfComponents(3);
  std::vector<Outline> outlines;
  for (const auto& [corners, number] : faces_of(skin)) {
    const Vec3f normal = skin.points[number].normal;
    Outline& outline = outlines.emplace_back();
    for (const Vec3f corner : corners) outline.push_back(corner.as<double>());
    colours->InsertNextTypedTuple(skin_colour(skin.mgy[number], skin.peak_mgy.mean).data());
    normals->InsertNextTuple3(normal.x, normal.y, normal.z);
  }
  const Polygons faces = polygons(outlines);
  faces->GetCellData()->SetScalars(colours);
  faces->GetCellData()->SetNormals(normals);
  return {faces, Qt::white};
}

}  // namespace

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
  if (dose.skin) return {skin_surface(*dose.skin)};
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
