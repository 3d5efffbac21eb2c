#pragma once

#include <vector>

#include "engine/photon/scene.hpp"

namespace skiagram {

// One straight flight in world coordinates, with what started it: the source for `primary`, and otherwise
// the last interaction.
struct Flight {
  Vec3 from;
  Vec3 to;
  ImageClass cause;
  bool ends_absorbed;
};

// The flights of a view's first histories, followed on the host.
std::vector<Flight> sample_tracks(const std::shared_ptr<const Scene>& scene, std::uint32_t view,
                                  std::uint32_t histories);

}  // namespace skiagram
