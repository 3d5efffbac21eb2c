#pragma once

#include <array>
#include <string_view>

namespace skiagram {

// A radiation quality of IEC 61267 (2005): a tungsten tube with the aluminium that gives an RQR beam its
// half-value layer, then any added filter.
struct StandardQuality {
  std::string_view name;
  double kv;
  double rqr_hvl_mm;
  double added_aluminium_mm = 0;  // RQA
  double copper_hvl_mm = 0;       // RQT: copper is added until the half-value layer is this
};

// RQR and RQT figures are as the RRPPS calibration laboratory and IAEA TRS-457 quote the standard. The RQA
// filters agree with the Swedish Radiation Safety Authority's beams.
inline constexpr std::array<StandardQuality, 21> kStandardQualities{{
    {"rqr2", 40, 1.4},           {"rqr3", 50, 1.78},         {"rqr4", 60, 2.2},
    {"rqr5", 70, 2.58},          {"rqr6", 80, 3.01},         {"rqr7", 90, 3.48},
    {"rqr8", 100, 3.97},         {"rqr9", 120, 5.0},         {"rqr10", 150, 6.57},
    {"rqa2", 40, 1.4, 4},        {"rqa3", 50, 1.78, 10},     {"rqa4", 60, 2.2, 16},
    {"rqa5", 70, 2.58, 21},      {"rqa6", 80, 3.01, 26},     {"rqa7", 90, 3.48, 30},
    {"rqa8", 100, 3.97, 34},     {"rqa9", 120, 5.0, 40},     {"rqa10", 150, 6.57, 45},
    {"rqt8", 100, 3.97, 0, 6.9}, {"rqt9", 120, 5.0, 0, 8.4}, {"rqt10", 150, 6.57, 0, 10.1},
}};

}  // namespace skiagram
