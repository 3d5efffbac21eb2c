#pragma once

#include "engine/photon/source/spectrum.hpp"
#include "engine/project/scanner.hpp"

namespace skiagram {

// A thick, smooth reflection anode at constant potential, before any window or filter. It is a closed form
// fitted to SpekPy 2.5.3 (Bujila, Omar and Poludniowski), and holds only within the fit's ranges.
class TubeModel {
 public:
  static constexpr double kLeastTakeOffDeg = 3;
  static constexpr double kMostTakeOffDeg = 35;

  TubeModel(Anode anode, double kv);

  // Always in the same bins. The angle is clamped to the fit's range.
  Spectrum spectrum(double take_off_deg) const;

 private:
  // With s the sine of the take-off angle, a bin holds weight exp(lean s) (1 + depth / s)^-power photons.
  struct Term {
    SpectrumBin bin;
    double lean;
    double depth;
    double power;
  };

  void add_continuum(Anode anode, double kv);
  void add_lines(Anode anode, double kv, int shell);

  std::vector<Term> terms_;
};

}  // namespace skiagram
