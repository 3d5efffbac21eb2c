#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/photon/dose_tally.hpp"

// ICRP Publication 103 on the adults of Publication 110. Photons have a weight of 1, so a mGy is a mSv.
namespace skiagram {

struct TissueDose {
  std::string name;
  double weight = 0;
  Estimate mgy;
};

// Of one sex.
struct TissueDoses {
  Sex sex = Sex::male;
  std::vector<TissueDose> tissues;
  Estimate weighted_msv;
};

inline const char* name_of(Sex sex) {
  return sex == Sex::male ? "male" : "female";
}

// Of the scene's first such phantom, if it has one.
std::optional<TissueDoses> tissue_doses(const Scene& scene, const RegionEnergies& energies,
                                        std::span<const double> masses);

// The mean of the two sexes, from independent runs.
inline Estimate effective_dose_msv(const TissueDoses& one, const TissueDoses& other) {
  return independent_sum(one.weighted_msv, other.weighted_msv) * 0.5;
}

}  // namespace skiagram
