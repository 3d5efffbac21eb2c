#pragma once

#include <functional>
#include <optional>

#include "engine/geometry/voxel_editing.hpp"
#include "ui/model/simulation.hpp"

namespace skiagram::ui {

// Edits of voxels. Each is one step of undo, and leaves any file that the voxels came from as it is.
class VoxelActions {
 public:
  VoxelActions(Document& document, Simulation& simulation, QWidget* parent)
      : document_(&document), simulation_(&simulation), parent_(parent) {}

  // The selected body if it is made of voxels, or else the topmost that is.
  std::optional<std::size_t> target() const;

  // The target's, as far as they are known.
  std::map<std::uint32_t, Label> labels() const;

  void paint(const Slab& slab, const std::vector<Vec3>& path, double diameter_mm, std::uint32_t label);
  void fill(const Slab& slab, Vec3 seed, std::uint32_t label);
  void crop(const Bounds& keep);

  // These ask the user first.
  void threshold(std::uint32_t label);
  std::optional<std::uint32_t> add_label();
  void voxelise_all();

 private:
  std::shared_ptr<const Scene> current_scene();
  // `canvas` is what is painted on: the piece itself or, for a CT, its labels alone.
  using Work = std::function<void(const Piece& canvas, const Piece& piece, Body&)>;
  void change(const QString& name, const Work& work);

  Document* document_;
  Simulation* simulation_;
  QWidget* parent_;
};

}  // namespace skiagram::ui
