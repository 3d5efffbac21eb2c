#include "engine/materials/tabulated_substance.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/core/units.hpp"

namespace skiagram {
namespace {

// The index of the interval that holds `value`, or of the nearest one.
template <class Nodes, class Key = std::identity>
std::size_t interval_of(const Nodes& nodes, double value, Key key = {}) {
  const auto above = std::ranges::upper_bound(nodes.begin() + 1, nodes.end() - 1, value, {}, key);
  return static_cast<std::size_t>(above - nodes.begin()) - 1;
}

}  // namespace

std::vector<double> TabulatedSubstance::edges_kev() const {
  std::vector<double> edges;
  for (std::size_t i = 1; i < tables_.energies_kev.size(); ++i) {
    // A table climbs an edge between two rows, so both are break points.
    if (tables_.attenuation[i].total() > 1.001 * tables_.attenuation[i - 1].total()) {
      edges.insert(edges.end(), {tables_.energies_kev[i - 1], tables_.energies_kev[i]});
    }
  }
  return edges;
}

MassAttenuation TabulatedSubstance::attenuation(double kev) const {
  const std::vector<double>& energies = tables_.energies_kev;
  const std::size_t i = interval_of(energies, kev);
  const double t = (kev - energies[i]) / (energies[i + 1] - energies[i]);
  const MassAttenuation& low = tables_.attenuation[i];
  const MassAttenuation& high = tables_.attenuation[i + 1];
  return {std::lerp(low.photoelectric, high.photoelectric, t), std::lerp(low.compton, high.compton, t),
          std::lerp(low.rayleigh, high.rayleigh, t)};
}

// The derivative of the rational interpolation (Salvat et al., PENELOPE-2006, section 1.2.4).
double TabulatedSubstance::squared_form_factor(double kev, double versine) const {
  const double scaled_energy = 20.6074 * kev / units::kElectronMassKev;
  const double x = 2 * versine * scaled_energy * scaled_energy;
  const std::size_t i = interval_of(tables_.form_factor, x, &FormFactorNode::squared_transfer);
  const FormFactorNode& low = tables_.form_factor[i];
  const FormFactorNode& high = tables_.form_factor[i + 1];
  const double width = high.squared_transfer - low.squared_transfer;
  const double tau = (x - low.squared_transfer) / width;
  if (tau > 1) return 0;
  const double scale = 1 + low.a + low.b;
  const double linear = scale - low.a * tau;
  const double eta = 2 * tau / (linear + std::sqrt(std::max(linear * linear - 4 * low.b * tau * tau, 0.0)));
  const double denominator = 1 + low.a * eta + low.b * eta * eta;
  const double density = denominator * denominator / (scale * (1 - low.b * eta * eta));
  return density > 0 ? density * (high.cumulative - low.cumulative) / width : 0;
}

// The electrons that can be freed at this angle, in the impulse approximation (Brusa et al., NIM A 379,
// 1996).
double TabulatedSubstance::incoherent_function(double kev, double versine) const {
  constexpr double kMass = units::kElectronMassKev;
  double free_electrons = 0;
  for (const ElectronShell& shell : tables_.shells) {
    if (shell.binding_kev >= kev) continue;
    const double u = shell.binding_kev;
    const double recoil = kev * (kev - u) * versine;
    const double largest_momentum = (recoil - kMass * u) / (kMass * std::sqrt(2 * recoil + u * u + 1e-30));
    const double root = std::numbers::sqrt2 * (0.5 + shell.profile_at_zero * std::abs(largest_momentum));
    const double tail = 0.5 * std::exp(0.5 - root * root);
    free_electrons += shell.electrons * (largest_momentum > 0 ? 1 - tail : tail);
  }
  return free_electrons;
}

}  // namespace skiagram
