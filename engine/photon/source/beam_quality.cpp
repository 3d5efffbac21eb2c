#include "engine/photon/source/beam_quality.hpp"

#include <xraylib.h>

#include <cmath>

#include "engine/materials/energy_absorption.hpp"

namespace skiagram {

Spectrum filtered(Spectrum spectrum, const Absorber& absorber) {
  for (SpectrumBin& bin : spectrum.bins) bin.weight *= std::exp(-absorber.per_mm(bin.kev()) * absorber.mm);
  return spectrum;
}

KermaScale::KermaScale(const Spectrum& bins) {
  constexpr int kAluminium = 13;
  for (const SpectrumBin& bin : bins.bins) {
    kerma_.push_back(air_kerma_per_fluence(bin.kev()));
    aluminium_per_mm_.push_back(CS_Total(kAluminium, bin.kev(), nullptr) *
                                ElementDensity(kAluminium, nullptr) / units::kMmPerCm);
  }
}

double KermaScale::kerma(const Spectrum& spectrum) const {
  double sum = 0;
  for (std::size_t i = 0; i < kerma_.size(); ++i) sum += spectrum.bins[i].weight * kerma_[i];
  return sum;
}

// The logarithm of kerma is convex in thickness, so Newton's steps from zero never overshoot.
double KermaScale::aluminium_mm(const Spectrum& spectrum, double share) const {
  const double wanted = share * kerma(spectrum);
  double mm = 0;
  for (double step = 1; step > 1e-9 * mm;) {
    double left = 0;
    double slope = 0;
    for (std::size_t i = 0; i < kerma_.size(); ++i) {
      const double part = spectrum.bins[i].weight * kerma_[i] * std::exp(-aluminium_per_mm_[i] * mm);
      left += part;
      slope += part * aluminium_per_mm_[i];
    }
    step = std::log(left / wanted) * left / slope;
    mm += step;
  }
  return mm;
}

BeamQuality quality_of(const Spectrum& spectrum) {
  const Spectrum fine = spectrum.refined();
  const KermaScale scale(fine);
  const double half = scale.aluminium_mm(fine, 0.5);
  constexpr double kUgyPerMgy = 1000;
  return {half, scale.aluminium_mm(fine, 0.25) - half, fine.mean_kev(),
          fine.is_absolute ? scale.kerma(fine) * kUgyPerMgy / (units::kMmPerM * units::kMmPerM) : 0};
}

}  // namespace skiagram
