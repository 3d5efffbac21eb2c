#pragma once

#include "engine/photon/primary_rays.hpp"
#include "engine/photon/scene.hpp"

namespace skiagram {

// Keeps a scene's tables on one device.
class ResidentScene {
 public:
  // A batch that reads them, with the source and the detector where they are in this view. It still needs
  // histories and scorers.
  Batch batch_on(const Device& device, const Scene& scene, std::uint32_t view);

  // For the view of such a batch. The scene must have mean responses.
  PrimaryTracer tracer_on(const Device& device, const Scene& scene, const Batch& batch);

 private:
  Resident<SourcePlan> source_;
  Resident<Geometry> geometry_;
  Resident<InteractionTables> tables_;
  Resident<Majorants> majorants_;
  Resident<Meters> meters_;
  Resident<GlandularShares> glandular_;
  Resident<MeanDeposits> mean_deposits_;
  Resident<MeanResponse> response_;
};

}  // namespace skiagram
