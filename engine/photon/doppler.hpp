#pragma once

#include "engine/core/random.hpp"
#include "engine/core/units.hpp"
#include "engine/materials/shell_table.hpp"

namespace skiagram {

// The energy of a photon that has Compton-scattered through a given angle, in the relativistic impulse
// approximation with the one-parameter profiles of Brusa et al. (NIM A 379, 1996).
SKIAGRAM_HD float sample_compton_energy(const ShellTable::View& shells, std::uint32_t material, float kev,
                                        float versine, Random& random) {
  constexpr auto kInverseMass = static_cast<float>(1 / units::kElectronMassKev);
  // Only near-forward scatters, which lose a few eV, run out of tries. They keep the Compton line.
  constexpr int kMostTries = 32;

  const float k = kev * kInverseMass;
  const float line = fast::reciprocal(1 + k * versine);  // the energy ratio for an electron at rest
  const float shortfall = line * k * versine;            // 1 - line, without cancellation
  const float squared_transfer = shortfall * shortfall + 2 * line * versine;
  // The cross section leans towards approaching electrons by 1 + lean * momentum.
  const float lean =
      (squared_transfer + line * (versine - shortfall)) * fast::inverse_sqrt(squared_transfer + 1e-20F);

  float momentum = 0;  // of the electron along the scattering vector, in m c
  for (int tries = 0; tries < kMostTries; ++tries) {
    const ShellTable::Shell shell = shells.sample(material, random.word());
    const float size = (std::sqrt(0.25F + 0.5F * random.exponential()) - 0.5F) * shell.inverse_profile;
    // The profile is even, so the lean needs no rejection: it only biases the sign.
    const float trial = random.symmetric() < lean * fast::min(size, 0.2F) ? size : -size;
    const float binding = shell.binding_kev * kInverseMass;
    const float recoil = k * (k - binding) * versine;
    const float largest = (recoil - binding) * fast::inverse_sqrt(2 * recoil + binding * binding + 1e-30F);
    if (binding < k && trial < largest && trial > -1) {
      momentum = trial;
      break;
    }
  }

  const float t = momentum * momentum;
  const float root = std::sqrt(fast::max(squared_transfer - t * line * line * versine * (2 - versine), 0.0F));
  const float ratio =
      line * (1 - t * line * (1 - versine) + momentum * root) * fast::reciprocal(1 - t * line * line);
  return kev * fast::clamp(ratio, 0.0F, 1.0F);
}

}  // namespace skiagram
