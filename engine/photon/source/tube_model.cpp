#include "engine/photon/source/tube_model.hpp"

#include <xraylib.h>

#include <algorithm>
#include <cmath>

#include "engine/core/units.hpp"
#include "engine/materials/atomic_relaxation.hpp"

namespace skiagram {
namespace {

constexpr double kLowestKev = 5;
constexpr double kCm2PerSteradianAtOneMetre = 1e4;

struct Fit {
  int atomic_number;
  std::array<double, 20> continuum;
  std::array<double, 8> k_lines;
};

// In the order of Anode.
constexpr std::array<Fit, 3> kFits{{
    {74,
     {15.41707, -0.12174, -0.08606, -1.13301, -0.03812, -0.03437, 0.25384, -0.21315, 0.91329, 0.06714,
      -5.44185, 1.61292,  -0.05380, 0.61238,  0.72797,  0.22035,  1.47420, -0.04728, 0.07553, -0.45977},
     {18.72497, 1.80386, -0.71663, 0.21299, -3.75489, 0.42432, 0.45448, 0.65533}},
    {42,
     {15.00730, -0.31954, -0.08431, -1.14444, -0.14135, -0.03549, -0.06736, -0.10921, 0.96378, 0.06013,
      -5.49908, 1.79381,  -0.02216, 1.58807,  1.41491,  0.38809,  1.97631,  -0.08483, 0.05412, -0.38910},
     {17.35401, 1.49732, 1.03334, -0.53710, -7.53084, 1.56355, 0.00094, 0.50000}},
    {45,
     {15.05752, -0.31076, -0.07358, -1.14656, -0.14032, -0.03103, -0.03159, -0.07460, 0.95117, 0.06398,
      -5.49708, 1.77013,  -0.02371, 1.40059,  1.31459,  0.36785,  1.82580,  0.18861,  0.05293, -0.37811},
     {18.12588, 1.82067, -0.46059, 0.04071, -6.99852, 1.14908, 0.26577, 0.50000}},
}};

constexpr std::array kTungstenLLines{19.31840, 2.38926, -3.35188, 1.02384,
                                     -8.73814, 0.58214, 0.91405,  0.86838};
constexpr std::array kLogStrengthOfShell{0.0, -2.47765, -0.94526, 0.0};  // K, L1, L2, L3

const Fit& fit_of(Anode anode) {
  return kFits.at(static_cast<std::size_t>(anode));
}

// Rayleigh scattering does not keep a photon in the anode.
double self_absorption(Anode anode, double kev) {
  const int z = fit_of(anode).atomic_number;
  return CS_Photo(z, kev, nullptr) + CS_Compt(z, kev, nullptr);
}

}  // namespace

TubeModel::TubeModel(Anode anode, double kv) {
  add_continuum(anode, kv);
  for (int shell = K_SHELL; shell <= (anode == Anode::tungsten ? L3_SHELL : K_SHELL); ++shell)
    add_lines(anode, kv, shell);
  std::ranges::stable_sort(terms_, {}, [](const Term& term) { return term.bin.low_kev; });
}

void TubeModel::add_continuum(Anode anode, double kv) {
  const auto& c = fit_of(anode).continuum;
  const double l = std::log(kv / 100);
  for (const SpectrumBin& bin : Spectrum{{{kLowestKev, kv, 1}}}.refined().bins) {
    const double u = bin.kev() / kv;
    const double log_photons = c[0] + c[1] * l + c[2] * l * l +
                               (c[3] + c[4] * l + c[5] * l * l) * std::log(u) + (c[6] + c[7] * l) * u +
                               (c[8] + c[9] * l) * std::log(1 - u);
    const double depth =
        std::exp(c[10] + c[11] * l + c[12] * l * l + c[13] * u + (c[14] + c[15] * l) * std::log(1 - u));
    const double power = c[16] + c[17] * u;
    terms_.push_back({{bin.low_kev, bin.high_kev, std::exp(log_photons) * (bin.high_kev - bin.low_kev)},
                      c[18] + c[19] * u,
                      self_absorption(anode, bin.kev()) * depth / power,
                      power});
  }
}

void TubeModel::add_lines(Anode anode, double kv, int shell) {
  const int z = fit_of(anode).atomic_number;
  const double overvoltage = kv / EdgeEnergy(z, shell, nullptr);
  if (overvoltage <= 1) return;
  const auto& c = shell == K_SHELL ? fit_of(anode).k_lines : kTungstenLLines;
  const double l = std::log(overvoltage);
  const double photons = std::exp(c[0] + c[1] * std::log(overvoltage - 1) + c[2] * l + c[3] * l * l +
                                  kLogStrengthOfShell.at(shell));
  const double depth = std::exp(c[4] + c[5] * l + c[6] * l * l);
  for (const EmissionLine& line : emission_lines(z, shell)) {
    if (line.kev < kLowestKev) continue;
    terms_.push_back({{line.kev, line.kev, photons * line.rate},
                      0,
                      self_absorption(anode, line.kev) * depth / c[7],
                      c[7]});
  }
}

Spectrum TubeModel::spectrum(double take_off_deg) const {
  const double s =
      std::sin(std::clamp(take_off_deg, kLeastTakeOffDeg, kMostTakeOffDeg) * units::kRadiansPerDegree);
  Spectrum spectrum{{}, true};
  spectrum.bins.reserve(terms_.size());
  for (const auto& [bin, lean, depth, power] : terms_) {
    spectrum.bins.push_back(
        {bin.low_kev, bin.high_kev,
         kCm2PerSteradianAtOneMetre * bin.weight * std::exp(lean * s - power * std::log1p(depth / s))});
  }
  return spectrum;
}

}  // namespace skiagram
