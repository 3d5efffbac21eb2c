#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/core/vec3.hpp"
#include "engine/project/scanner.hpp"

namespace skiagram {

// How a CT was taken, as far as its tags or its user say.
struct Acquisition {
  struct Current {
    Vec3 place;  // in the slice, in the CT's own coordinates
    double ma;
  };

  struct SliceDose {
    Vec3 place;
    double length_mm;
    double ctdi_vol_mgy;
  };

  std::optional<double> kv;
  std::optional<double> collimation_mm;
  std::optional<double> pitch;
  std::optional<double> ctdi_vol_mgy;
  std::optional<CtdiPhantom> ctdi_phantom;
  std::optional<double> source_isocenter_mm;
  std::optional<double> source_detector_mm;
  std::string patient_position;  // such as "HFS"
  bool is_head = false;
  Vec3 heading{0, 0, 1};  // square to the slices, from the first taken to the last
  std::vector<Current> currents;
  std::vector<SliceDose> doses;

  // A scan's CTDIvol is the mean along it. Empty if no slice that `is_scanned(place)` has one.
  template <class Test>
  std::optional<double> mean_ctdi_vol_mgy(Test is_scanned) const {
    double weighted = 0;
    double covered_mm = 0;
    for (const SliceDose& slice : doses) {
      if (!is_scanned(slice.place)) continue;
      weighted += slice.ctdi_vol_mgy * slice.length_mm;
      covered_mm += slice.length_mm;
    }
    return covered_mm > 0 ? std::optional(weighted / covered_mm) : std::nullopt;
  }
};

}  // namespace skiagram
