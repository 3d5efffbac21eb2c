#include "ui/scene/body_meshes.hpp"

#include <vtkAppendPolyData.h>
#include <vtkNew.h>

#include <algorithm>
#include <span>

#include "engine/project/builtin_phantom.hpp"

namespace skiagram::ui {
namespace {

struct Look {
  float from_density;
  QColor colour;
  double opacity;
};

// Gas, lung, soft tissue and plastics, bone, metal. The denser, the more solid, so that what is inside shows.
constexpr std::array<Look, 5> kLooks{{{0, {170, 200, 230}, 0.08},
                                      {0.1F, {120, 170, 215}, 0.16},
                                      {0.7F, {222, 160, 140}, 0.25},
                                      {1.25F, {238, 230, 208}, 0.6},
                                      {3, {150, 205, 215}, 0.95}}};

const Look& look_of(float density) {
  return *(std::ranges::upper_bound(kLooks, density, {}, &Look::from_density) - 1);
}

std::vector<Surface> solid_surfaces(std::span<const Piece> pieces, const Frame& to_body) {
  Bounds whole;
  for (const Piece& piece : pieces) whole.include(piece.bounds());
  std::map<const Look*, vtkNew<vtkAppendPolyData>> groups;
  for (const Piece& piece : pieces) {
    const bool is_detail = length(piece.to_world.x) < length(whole.size()) / 40;
    groups[&look_of(piece.matter[0].density)]->AddInputData(
        piece.mesh ? triangles_of(*piece.mesh, to_body * piece.to_world)
                   : solid_mesh(piece.shape, to_body * piece.to_world, is_detail ? 8 : 40));
  }
  std::vector<Surface> surfaces;
  for (const auto& [look, group] : groups) {
    group->Update();
    // A phantom's soft tissue is many layers deep.
    const bool is_layered = group->GetTotalNumberOfInputConnections() > 8 && look->opacity < 0.5;
    surfaces.push_back({group->GetOutput(), look->colour, is_layered ? look->opacity / 4 : look->opacity});
  }
  return surfaces;
}

// Surfaces between kinds of matter, from a copy of the volume with about 64 samples a side.
std::vector<Surface> voxel_surfaces(const Piece& piece, const Frame& to_body) {
  const VoxelVolume& volume = *piece.volume;
  const Vec3 extent = Vec3{length(piece.to_world.x), length(piece.to_world.y), length(piece.to_world.z)} * 2;
  Index3 size;
  for (int axis = 0; axis < 3; ++axis)
    size[axis] = 4 + static_cast<std::uint32_t>(64 * extent[axis] / std::max({extent.x, extent.y, extent.z}));
  const Vec3 voxels_per_sample = volume.size.as<double>() / size.as<double>();
  std::array<std::vector<float>, kLooks.size()> filled;
  filled.fill(std::vector<float>(element_count(size)));
  for_each_index({}, size * 2U, [&](Index3 half) {
    const Vec3 voxel = (half.as<double>() + Vec3{0.5, 0.5, 0.5}) * voxels_per_sample / 2;
    const float density =
        piece.matter[volume.codes()[flat_index(voxel.as<std::uint32_t>(), volume.size)]].density;
    for (std::size_t kind = 1; kind < kLooks.size() && density >= kLooks.at(kind).from_density; ++kind)
      filled.at(kind)[flat_index(half / 2U, size)] += 0.125F;
  });

  const Frame from_samples = to_body * piece.voxels_to_world() * Frame::scaling(voxels_per_sample);
  std::vector<Surface> surfaces{{box_edges(to_body * piece.to_world), {150, 160, 175}, 0.5}};
  for (std::size_t kind = 1; kind < kLooks.size(); ++kind) {
    const bool same_as_next = kind + 1 < kLooks.size() && filled.at(kind) == filled.at(kind + 1);
    const Polygons mesh =
        same_as_next ? Polygons::New() : isosurface(smoothed(padded_image(filled.at(kind), size), 0.6), 0.33);
    const Look& look = kLooks.at(kind);
    if (mesh->GetNumberOfPoints() > 0)
      surfaces.push_back({transformed(mesh, from_samples), look.colour, look.opacity * (kind < 3 ? 0.5 : 1)});
  }
  return surfaces;
}

}  // namespace

std::vector<BodySurfaces> BodyMesher::surfaces_of(const Scene& scene) {
  const std::span<const Piece> all_pieces = scene.geometry->layout().pieces;
  const std::vector<std::uint32_t>& owners = scene.inventory.body_of_piece;
  std::map<std::string, Entry> kept;
  std::vector<BodySurfaces> all;
  for (std::uint32_t index = 0; index < scene.project.bodies.size(); ++index) {
    const Body& body = scene.project.bodies[index];
    const auto owned = std::ranges::equal_range(owners, index);
    const std::span<const Piece> pieces = all_pieces.subspan(owned.begin() - owners.begin(), owned.size());
    Entry entry{
        body, pieces.empty() ? nullptr : pieces[0].volume, pieces.empty() ? nullptr : pieces[0].mesh, {}, {}};
    entry.unplaced.center_mm = entry.unplaced.rotation_deg = {};
    for (const Piece& piece : pieces)
      std::ranges::transform(piece.matter, std::back_inserter(entry.densities), &Matter::density);

    const Entry& old = entries_[body.name];
    if (old.surfaces && old.unplaced == entry.unplaced && old.volume == entry.volume &&
        old.mesh == entry.mesh && old.densities == entry.densities) {
      entry.surfaces = old.surfaces;
    } else {
      entry.surfaces = std::make_shared<std::vector<Surface>>(
          entry.volume ? voxel_surfaces(pieces[0], placement(body).inverse())
                       : solid_surfaces(pieces, placement(body).inverse()));
    }
    all.push_back(entry.surfaces);
    kept[body.name] = std::move(entry);
  }
  entries_ = std::move(kept);
  return all;
}

}  // namespace skiagram::ui
