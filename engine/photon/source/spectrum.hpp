#pragma once

#include <vector>

namespace skiagram {

// Photons spread evenly over an interval of energy; a line when its ends are equal.
struct SpectrumBin {
  double low_kev;
  double high_kev;
  double weight;  // a number of photons, in any unit

  bool operator==(const SpectrumBin&) const = default;
  double kev() const { return (low_kev + high_kev) / 2; }
};

struct Spectrum {
  std::vector<SpectrumBin> bins;  // by their lower ends; lines may lie within bins
  bool is_absolute = false;       // the weights are photons per steradian and mAs

  bool operator==(const Spectrum&) const = default;

  double photons() const;
  double mean_kev() const;

  // Of the bins, whether or not they hold photons.
  double lowest_kev() const { return bins.front().low_kev; }
  double highest_kev() const;

  // With bins so narrow that attenuation is even across each.
  Spectrum refined() const;
};

}  // namespace skiagram
