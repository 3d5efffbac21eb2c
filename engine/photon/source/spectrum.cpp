#include "engine/photon/source/spectrum.hpp"

#include <algorithm>
#include <cmath>

namespace skiagram {

double Spectrum::photons() const {
  double sum = 0;
  for (const SpectrumBin& bin : bins) sum += bin.weight;
  return sum;
}

double Spectrum::mean_kev() const {
  double energy = 0;
  for (const SpectrumBin& bin : bins) energy += bin.weight * bin.kev();
  return energy / photons();
}

double Spectrum::highest_kev() const {
  return std::ranges::max(bins, {}, &SpectrumBin::high_kev).high_kev;
}

Spectrum Spectrum::refined() const {
  const double widest = std::max(0.25, highest_kev() / 400);
  Spectrum fine{{}, is_absolute};
  for (const auto& [low, high, weight] : bins) {
    const int parts = std::max(1, static_cast<int>(std::ceil((high - low) / widest - 1e-6)));
    for (int part = 0; part < parts; ++part) {
      fine.bins.push_back({std::lerp(low, high, static_cast<double>(part) / parts),
                           std::lerp(low, high, (part + 1.0) / parts), weight / parts});
    }
  }
  return fine;
}

}  // namespace skiagram
