#pragma once

#include "engine/core/random.hpp"
#include "engine/core/units.hpp"
#include "engine/materials/shell_table.hpp"

// The energy of a photon that has Compton-scattered through a given angle, in the relativistic impulse
// approximation with the one-parameter profiles of Brusa et al. (NIM A 379, 1996).
namespace skiagram {

// A momentum is the electron's along the scattering vector, in m c.
class ComptonKinematics {
 public:
  // Only near-forward scatters, which lose a few eV, run out of tries. They keep the Compton line.
  static constexpr int kMostTries = 32;

  SKIAGRAM_HD ComptonKinematics(float kev, float versine)
      : k_(kev * kInverseMass), versine_(versine), line_(fast::reciprocal(1 + k_ * versine)) {
    const float shortfall = line_ * k_ * versine;  // 1 - line, without cancellation
    squared_transfer_ = shortfall * shortfall + 2 * line_ * versine;
    lean_ =
        (squared_transfer_ + line_ * (versine - shortfall)) * fast::inverse_sqrt(squared_transfer_ + 1e-20F);
  }

  // The cross section at a momentum of this size is higher by this share for an approaching electron, and
  // lower for a receding one.
  SKIAGRAM_HD float lean(float size) const { return lean_ * fast::min(size, 0.2F); }

  // Momenta lie between -1 and this.
  SKIAGRAM_HD float highest_momentum(ShellTable::Shell shell) const {
    const float binding = shell.binding_kev * kInverseMass;
    const float recoil = k_ * (k_ - binding) * versine_;
    const float highest = (recoil - binding) * fast::inverse_sqrt(2 * recoil + binding * binding + 1e-30F);
    return binding < k_ ? highest : -1;
  }

  // The share of its energy that the photon keeps.
  SKIAGRAM_HD float kept(float momentum) const {
    const float t = momentum * momentum;
    const float root =
        std::sqrt(fast::max(squared_transfer_ - t * line_ * line_ * versine_ * (2 - versine_), 0.0F));
    return fast::clamp(
        line_ * (1 - t * line_ * (1 - versine_) + momentum * root) * fast::reciprocal(1 - t * line_ * line_),
        0.0F, 1.0F);
  }

 private:
  static constexpr auto kInverseMass = static_cast<float>(1 / units::kElectronMassKev);

  float k_;
  float versine_;
  float line_;  // what is kept with an electron at rest
  float squared_transfer_;
  float lean_;
};

// A momentum's size is y / J(0), where y is exceeded with the chance exp(-2 y (1 + y)).
SKIAGRAM_HD float sample_compton_energy(const ShellTable::View& shells, std::uint32_t material, float kev,
                                        float versine, Random& random) {
  const ComptonKinematics collision(kev, versine);
  float momentum = 0;
  SKIAGRAM_ROLLED
  for (int tries = 0; tries < ComptonKinematics::kMostTries; ++tries) {
    const ShellTable::Shell shell = shells.sample(material, random.word());
    const float size = (std::sqrt(0.25F + 0.5F * random.exponential()) - 0.5F) * shell.inverse_profile;
    // The profile is even, so the lean needs no rejection: it only biases the sign.
    const float trial = random.symmetric() < collision.lean(size) ? size : -size;
    if (trial < collision.highest_momentum(shell) && trial > -1) {
      momentum = trial;
      break;
    }
  }
  return kev * collision.kept(momentum);
}

}  // namespace skiagram
