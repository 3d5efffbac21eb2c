#pragma once

#include <cstdint>

#include "engine/core/random.hpp"
#include "engine/materials/interaction_tables.hpp"

// Small pieces of work that show what a device really computes.
namespace skiagram {

template <class Real>
struct DartThrower {
  static constexpr std::uint32_t kDarts = 4096;

  std::uint32_t* hits;

  SKIAGRAM_HD void operator()(std::uint64_t stream) const {
    Random random(1, sizeof(Real), stream);
    std::uint32_t inside = 0;
    for (std::uint32_t dart = 0; dart < kDarts; ++dart) {
      const Real x = static_cast<Real>(random.word()) * static_cast<Real>(0x1p-32);
      const Real y = static_cast<Real>(random.word()) * static_cast<Real>(0x1p-32);
      inside += x * x + y * y < 1 ? 1 : 0;
    }
    hits[stream] = inside;
  }
};

struct AttenuationProbe {
  InteractionTables::View tables;
  const float* energies_kev;
  MassAttenuation* readings;

  SKIAGRAM_HD void operator()(std::uint64_t i) const {
    const float kev = energies_kev[i];
    const std::uint32_t bin = tables.grid.bin_of(kev);
    const AttenuationTable::Scattering scattering = tables.attenuation.scattering(0, bin);
    const double compton = scattering.compton(kev);
    const double scattered = scattering.compton_and_rayleigh(kev);
    constexpr double kMmPerCm = 10;
    readings[i] = {(tables.attenuation.total(0, bin, kev) - scattered) * kMmPerCm, compton * kMmPerCm,
                   (scattered - compton) * kMmPerCm};
  }
};

}  // namespace skiagram
