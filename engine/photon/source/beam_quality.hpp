#pragma once

#include <memory>

#include "engine/core/units.hpp"
#include "engine/materials/substance.hpp"
#include "engine/photon/source/spectrum.hpp"

namespace skiagram {

// A layer of matter in a narrow beam, which loses every photon that interacts.
struct Absorber {
  std::shared_ptr<const Substance> substance;  // null for vacuum
  double density_g_cm3 = 0;
  double mm = 0;

  bool operator==(const Absorber&) const = default;

  double per_mm(double kev) const {
    return substance ? substance->attenuation(kev).total() * density_g_cm3 / units::kMmPerCm : 0;
  }
};

Spectrum filtered(Spectrum spectrum, const Absorber& absorber);

// Weighs spectra that share their bins by air kerma.
class KermaScale {
 public:
  explicit KermaScale(const Spectrum& bins);

  // In mGy, if the weights are photons per mm2.
  double kerma(const Spectrum& spectrum) const;

  // The aluminium that leaves this share of the kerma.
  double aluminium_mm(const Spectrum& spectrum, double share) const;

 private:
  std::vector<double> kerma_;
  std::vector<double> aluminium_per_mm_;
};

struct BeamQuality {
  double hvl1_mm_al = 0;
  double hvl2_mm_al = 0;  // from a half to a quarter
  double mean_kev = 0;
  double air_kerma_ugy_per_mas = 0;  // at 1 m; 0 when the spectrum is not absolute
};

BeamQuality quality_of(const Spectrum& spectrum);

}  // namespace skiagram
