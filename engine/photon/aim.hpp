#pragma once

#include "engine/photon/batch.hpp"
#include "engine/photon/scene.hpp"

namespace skiagram {

// Keeps a scene's tables on one device.
class ResidentScene {
 public:
  // A batch that reads them; it still needs a view, histories and scorers.
  Batch batch_on(const Device& device, const Scene& scene);

 private:
  Resident<Spectrum> spectrum_;
  Resident<Geometry> geometry_;
  Resident<InteractionTables> tables_;
  Resident<Majorants> majorants_;
};

// Puts the batch's source and detector where they are in this view.
void aim(Batch& batch, const Scene& scene, std::uint32_t view);

}  // namespace skiagram
