#pragma once

#include "engine/photon/detector/sensor_layer.hpp"
#include "engine/photon/spectral_quadrature.hpp"

namespace skiagram {

// How far across and up the panel a sensor moves signal from where its photon entered.
struct SignalShift {
  const Vec3f* sites;        // where energy lands, for a photon that enters squarely; each is equally likely
  std::uint32_t site_count;  // 0 for an ideal sensor
  float blur_sigma_mm;

  SKIAGRAM_HD std::array<float, 2> sample(Vec3f incidence, Random& random) const {
    const Vec3f site =
        sites[fast::clamped_index(random.uniform() * static_cast<float>(site_count), site_count)];
    const float sign = std::copysign(1.0F, random.symmetric());
    const std::array<float, 2> normals = random.normals();
    const float path = site.y / incidence.y;
    return {sign * site.x + path * incidence.x + blur_sigma_mm * normals[0],
            sign * site.z + path * incidence.z + blur_sigma_mm * normals[1]};
  }
};

// What a sensor gives on average for a photon that interacts in it. It is found by following photons with the
// same code as an exposure, at a quadrature's energies and then at one in each remaining bin of the
// interaction tables.
class MeanResponse {
 public:
  // The cosines of incidence that are tabulated: 1, 0.75 and 0.5.
  static constexpr std::uint32_t kAngles = 3;
  static constexpr float kAnglesPerCosine = 4;

  struct alignas(8) Moments {
    float signal;
    float squared;  // the sum over pixels of the signal's square
  };

  // For one layer and one incidence.
  struct Row {
    const Moments* steeper;
    const Moments* flatter;
    float onward;

    SKIAGRAM_HD Moments operator[](std::uint32_t entry) const {
      const Moments a = fast::load(steeper + entry);
      const Moments b = fast::load(flatter + entry);
      return {a.signal + onward * (b.signal - a.signal), a.squared + onward * (b.squared - a.squared)};
    }
  };

  struct alignas(8) Entry {
    std::uint32_t number;
    float kev;
  };

  struct View {
    SpectralQuadrature::View spectrum;
    const Moments* moments;  // by layer, angle and entry
    std::uint32_t entries;   // the quadrature's nodes come first
    const Entry* entry_of_bin;
    SignalShift shift;

    SKIAGRAM_HD Row row(std::uint32_t layer, float cosine) const {
      const float angle = fast::clamp((1 - cosine) * kAnglesPerCosine, 0, kAngles - 1);
      const std::uint32_t first = fast::clamped_index(angle, kAngles - 1);
      const Moments* steeper = moments + std::size_t{(layer * kAngles + first) * entries};
      return {steeper, steeper + entries, angle - static_cast<float>(first)};
    }
  };

  MeanResponse(SpectralQuadrature spectrum, const InteractionTables& tables, const SensorLayer& sensor,
               std::array<double, 2> pitch_mm);

  View view(Mirror& mirror) const {
    return {spectrum_.view(mirror),
            mirror(moments_),
            static_cast<std::uint32_t>(energies_.size()),
            mirror(entry_of_bin_),
            {mirror(sites_), static_cast<std::uint32_t>(sites_.size()), blur_sigma_mm_}};
  }

 private:
  void choose_energies(const EnergyGrid& grid);

  SpectralQuadrature spectrum_;
  std::vector<SpectralQuadrature::Node> energies_;
  std::vector<Entry> entry_of_bin_;
  std::vector<Moments> moments_;
  std::vector<Vec3f> sites_;
  float blur_sigma_mm_;
};

}  // namespace skiagram
