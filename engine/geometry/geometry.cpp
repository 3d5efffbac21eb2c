#include "engine/geometry/geometry.hpp"

#include "engine/geometry/mirrored_voxels.hpp"

namespace skiagram {

Geometry::Geometry(Layout layout, std::shared_ptr<const CellGrid> grid)
    : layout_(std::move(layout)),
      grid_(std::move(grid)),
      to_world_(layout_.anchor() * Frame::translation(grid_->bounds.low)),
      to_tracking_(to_world_.inverse()),
      bounds_(grid_->bounds.mapped(layout_.anchor())) {
  std::int32_t volumes = 0;
  std::int16_t meshes = 0;
  for (const Piece& piece : layout_.pieces) {
    const Frame to_world = piece.volume ? piece.voxels_to_world() : piece.to_world;
    records_.push_back({FrameF::from(to_world.inverse() * tracking_to_world()), piece.matter.front(),
                        piece.volume ? volumes++ : -1, piece.shape,
                        piece.mesh ? meshes++ : std::int16_t{-1}});
  }
  host_view_ = view(host_mirror_);
}

Geometry::Found Geometry::find(Vec3 world) const {
  const Vec3 point = to_tracking_.point(world);
  if (!Bounds{{}, size_mm()}.overlaps({point, point})) return {CellGrid::kNoPiece, layout_.surroundings};
  return host_view_.find(point.as<float>());
}

Geometry::View Geometry::view(Mirror& mirror) const {
  std::vector<Voxels> volumes;
  std::vector<MeshView> meshes;
  for (const Piece& piece : layout_.pieces) {
    if (piece.mesh) meshes.push_back(piece.mesh->view(mirror));
    if (!piece.volume) continue;
    volumes.push_back(mirrored_voxels(piece, mirror));
  }
  const bool lone = layout_.is_one_volume() && element_count(volumes[0].size) <= UINT32_MAX;
  Lookup quickest = meshes.empty() ? Lookup::search : Lookup::meshes;
  if (lone) quickest = Lookup::lone;
  const FrameF to_voxels = lone ? records_[0].to_local : FrameF{};
  return {.size_mm = size_mm().as<float>(),
          .cells_per_mm = (grid_->size.as<double>() / size_mm()).as<float>(),
          .cells = grid_->size,
          .surroundings = layout_.surroundings,
          .first_candidate = mirror(grid_->first_candidate),
          .candidates = mirror(grid_->candidates),
          .pieces = mirror(records_),
          .volumes = mirror.own(volumes),
          .meshes = mirror.own(meshes),
          .quickest = quickest,
          .lone_volume = lone ? volumes[0] : Voxels{},
          .last_lone_voxel = lone ? static_cast<std::uint32_t>(element_count(volumes[0].size) - 1) : 0,
          .lone_voxels_per_mm = {to_voxels.x.x, to_voxels.y.y, to_voxels.z.z}};
}

}  // namespace skiagram
