#pragma once

#include "engine/photon/scene.hpp"
#include "engine/run/source_preparer.hpp"

namespace skiagram {

// Turns projects into scenes. It redoes only the parts whose inputs differ from the last project's, so
// moving the tube never rebuilds the phantom.
class Preparer {
 public:
  // `watcher` follows the reading of voxel files.
  explicit Preparer(ReadWatcher watcher = {}) : watcher_(std::move(watcher)) {}

  // Throws InputError for the first problem found.
  std::shared_ptr<const Scene> prepare(const Project& project);

  // A scene of nothing but the project, its source and its exposure.
  std::shared_ptr<Scene> prepare_source(const Project& project);

 private:
  using Emitters = std::vector<std::shared_ptr<const Emitter>>;
  using Responses = std::vector<std::shared_ptr<const MeanResponse>>;
  using Tables = std::shared_ptr<const InteractionTables>;

  std::shared_ptr<const VoxelVolume> volume_of(const Body& body);
  std::shared_ptr<const Responses> responses_of(const Scene& scene);
  std::shared_ptr<const GlandularShares> glandular_shares_of(const Scene& scene);

  ReadWatcher watcher_;
  MaterialCatalog catalog_;
  SourcePreparer source_;
  SharedCache<std::tuple<FileStamp, std::array<std::int64_t, 3>, std::array<double, 3>>, VoxelVolume>
      volumes_;
  Memo<std::pair<Project, Emitters>, Ctdi> ctdi_;
  Memo<Layout, CellGrid> grid_;
  Memo<Layout, Geometry> geometry_;
  Memo<std::pair<Substances, double>, InteractionTables> tables_;
  Memo<std::tuple<std::shared_ptr<const CellGrid>, Tables, float>, Majorants> majorants_;
  Memo<std::tuple<Emitters, Tables, Sensor, DetectorMatter, std::array<double, 2>>, Responses> responses_;
  Memo<std::tuple<Tables, std::vector<double>, std::shared_ptr<const Substance>>, GlandularShares> glandular_;
};

}  // namespace skiagram
