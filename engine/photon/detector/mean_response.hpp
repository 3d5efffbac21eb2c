#pragma once

#include "engine/photon/detector/sensor_layer.hpp"
#include "engine/photon/spectral_quadrature.hpp"

namespace skiagram {

// What a sensor gives on average for a photon that interacts in it, at a quadrature's energies. It is found
// by following photons with the same code as an exposure.
class MeanResponse {
 public:
  // The cosines of incidence that are tabulated: 1, 0.75 and 0.5.
  static constexpr std::uint32_t kAngles = 3;
  static constexpr float kAnglesPerCosine = 4;

  struct alignas(8) Moments {
    float signal;
    float squared;  // the sum over pixels of the signal's square
  };

  struct View {
    SpectralQuadrature::View spectrum;
    const Moments* moments;  // by layer, angle and node
    const Vec3f* sites;  // where energy lands, from where a photon enters squarely; each is equally likely
    std::uint32_t site_count;
  };

  MeanResponse(SpectralQuadrature spectrum, const InteractionTables& tables, const SensorLayer& sensor,
               std::array<double, 2> pitch_mm);

  View view(Mirror& mirror) const {
    return {spectrum_.view(mirror), mirror(moments_), mirror(sites_),
            static_cast<std::uint32_t>(sites_.size())};
  }

 private:
  SpectralQuadrature spectrum_;
  std::vector<Moments> moments_;
  std::vector<Vec3f> sites_;
};

}  // namespace skiagram
