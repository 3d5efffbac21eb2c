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
};

}  // namespace skiagram
