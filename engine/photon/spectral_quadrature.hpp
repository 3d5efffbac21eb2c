#pragma once

#include <cstdint>
#include <vector>

#include "engine/materials/interaction_tables.hpp"
#include "engine/photon/spectrum.hpp"

namespace skiagram {

// A spectrum as a short list of energies, with each material's attenuation at them. Each stands for a band
// about 2 % wide that no absorption edge crosses.
class SpectralQuadrature {
 public:
  static constexpr std::uint32_t kMostNodes = 256;

  struct alignas(8) Node {
    float kev;
    float photons;  // the share of all
  };

  struct View {
    const Node* nodes;
    const float* attenuation;  // in 1/mm at 1 g/cm3, by material and node
    std::uint32_t count;
  };

  SpectralQuadrature(const Spectrum& spectrum, const Substances& substances, const InteractionTables& tables);

  View view(Mirror& mirror) const {
    return {mirror(nodes_), mirror(attenuation_), static_cast<std::uint32_t>(nodes_.size())};
  }

 private:
  std::vector<Node> nodes_;
  std::vector<float> attenuation_;
};

}  // namespace skiagram
