#pragma once

#include <vector>

#include "engine/photon/scene.hpp"

namespace skiagram {

// The water-equivalent diameter (AAPM Report 220) at places along a scan, each with its share of the charge.
struct PatientSize {
  std::vector<double> diameters_mm;
  std::vector<double> shares;

  double mean_diameter_mm() const;

  // SSDE over CTDIvol, as the mean along the scan (Reports 204 and 293).
  double ssde_factor(CtdiPhantom phantom) const;
};

// Empty unless the scan turns round a body that can be told for the patient.
PatientSize patient_size(const Scene& scene);

}  // namespace skiagram
