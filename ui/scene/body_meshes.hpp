#pragma once

#include <map>
#include <memory>
#include <vector>

#include "engine/photon/scene.hpp"
#include "ui/scene/vtk_support.hpp"

namespace skiagram::ui {

// In the body's own coordinates, so that moving it needs no new mesh.
using BodySurfaces = std::shared_ptr<const std::vector<Surface>>;

// Builds what the 3D view draws for each body, and keeps it until the body changes shape or matter.
class BodyMesher {
 public:
  std::vector<BodySurfaces> surfaces_of(const Scene& scene);

 private:
  struct Entry {
    Body unplaced;
    std::shared_ptr<const VoxelVolume> volume;
    std::shared_ptr<const Mesh> mesh;
    std::vector<float> densities;
    BodySurfaces surfaces;
  };

  std::map<std::string, Entry> entries_;
};

}  // namespace skiagram::ui
