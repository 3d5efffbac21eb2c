#pragma once

#include <memory>
#include <tuple>

#include "engine/core/memo.hpp"
#include "engine/photon/scene.hpp"
#include "engine/run/material_catalog.hpp"

namespace skiagram {

// Turns projects into scenes. It redoes only the parts whose inputs differ from the last project's, so
// moving the tube never rebuilds the phantom.
class Preparer {
 public:
  // `watcher` follows the reading of voxel files.
  explicit Preparer(ReadWatcher watcher = {}) : watcher_(std::move(watcher)) {}

  // Throws InputError for the first problem found.
  std::shared_ptr<const Scene> prepare(const Project& project);

 private:
  std::shared_ptr<const Spectrum> spectrum_of(const Source& source);
  std::shared_ptr<const VoxelVolume> volume_of(const Body& body);

  ReadWatcher watcher_;
  MaterialCatalog catalog_;
  SharedCache<std::tuple<FileStamp, std::array<std::int64_t, 3>, std::array<double, 3>>, VoxelVolume>
      volumes_;
  Memo<FileStamp, Spectrum> spectrum_file_;
  Memo<std::vector<SpectrumBin>, Spectrum> spectrum_table_;
  Memo<Layout, CellGrid> grid_;
  Memo<Layout, Geometry> geometry_;
  Memo<std::pair<std::shared_ptr<const Spectrum>, std::shared_ptr<const InteractionTables>>,
       SpectralQuadrature>
      quadrature_;
  Memo<std::pair<Substances, double>, InteractionTables> tables_;
  Memo<std::tuple<std::shared_ptr<const CellGrid>, std::shared_ptr<const InteractionTables>, float>,
       Majorants>
      majorants_;
};

}  // namespace skiagram
