#pragma once

#include <memory>

#include "engine/core/memo.hpp"
#include "engine/run/result.hpp"
#include "ui/model/snapshot.hpp"

namespace skiagram::ui {

// Energies as they were copied from the device, before the slow step of weighing the bodies.
struct EnergySample {
  Revision revision;
  std::shared_ptr<const Scene> scene;
  std::uint64_t histories;
  DetectedSpectrum spectrum;
  std::optional<RegionEnergies> regions;
  std::uint32_t binning = 1;
  EstimateGrid voxels;

  // Reduces a large grid on the device, to at most `most_voxels`.
  EnergySample(Revision of, std::shared_ptr<const Scene> in, const PhotonSolver& solver,
               std::uint64_t most_voxels);
};

std::shared_ptr<const DoseSnapshot> dose_of_outcome(Revision revision, std::uint64_t histories,
                                                    Outcome outcome);

// Keeps the masses for as long as the geometry stays the same.
class DosePreview {
 public:
  std::shared_ptr<const DoseSnapshot> develop(EnergySample sample);

 private:
  Memo<std::shared_ptr<const Geometry>, std::vector<double>> region_masses_;
  Memo<std::tuple<std::shared_ptr<const Geometry>, DoseGrid, std::uint32_t>, std::vector<float>>
      voxel_masses_;
};

}  // namespace skiagram::ui
