#pragma once

#include <numbers>

// The engine works in mm, keV and g/cm3. Constants are CODATA 2018.
namespace skiagram::units {

inline constexpr double kRadiansPerDegree = std::numbers::pi / 180;
inline constexpr double kMmPerCm = 10;
inline constexpr double kMm3PerCm3 = 1000;
inline constexpr double kMmPerM = 1000;
inline constexpr double kMm2PerCm2 = 100;
inline constexpr double kEvPerKev = 1000;
inline constexpr double kSigmasPerFwhm = 2.3548200450309493;
inline constexpr double kMgyPerKevPerGram = 1.602176634e-10;
inline constexpr double kElectronMassKev = 510.99895;
inline constexpr double kPlanckKevAngstrom = 12.39841984;
inline constexpr double kInverseFineStructure = 137.035999;

}  // namespace skiagram::units
