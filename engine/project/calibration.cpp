#include "engine/project/calibration.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "engine/core/curve.hpp"

namespace skiagram {
namespace {

constexpr std::array kElements{"H", "C", "N", "O", "Na", "Mg", "P", "S", "Cl", "Ar", "K", "Ca"};

struct Tissue {
  const char* name;
  double from_hu;
  std::array<double, kElements.size()> percent;
};

// Schneider's table 6, as GATE tabulates it.
constexpr std::array<Tissue, 24> kTissues{{
    {"CT air", -1050, {0, 0, 75.5, 23.2, 0, 0, 0, 0, 0, 1.3, 0, 0}},
    {"CT lung", -950, {10.3, 10.5, 3.1, 74.9, 0.2, 0, 0.2, 0.3, 0.3, 0, 0.2, 0}},
    {"CT fatty tissue 1", -120, {11.6, 68.1, 0.2, 19.8, 0.1, 0, 0, 0.1, 0.1, 0, 0, 0}},
    {"CT fatty tissue 2", -82, {11.3, 56.7, 0.9, 30.8, 0.1, 0, 0, 0.1, 0.1, 0, 0, 0}},
    {"CT fatty tissue 3", -52, {11, 45.8, 1.5, 41.1, 0.1, 0, 0.1, 0.2, 0.2, 0, 0, 0}},
    {"CT fatty tissue 4", -22, {10.8, 35.6, 2.2, 50.9, 0, 0, 0.1, 0.2, 0.2, 0, 0, 0}},
    {"CT fatty tissue 5", 8, {10.6, 28.4, 2.6, 57.8, 0, 0, 0.1, 0.2, 0.2, 0, 0.1, 0}},
    {"CT soft tissue", 19, {10.3, 13.4, 3, 72.3, 0.2, 0, 0.2, 0.2, 0.2, 0, 0.2, 0}},
    {"CT connective tissue", 80, {9.4, 20.7, 6.2, 62.2, 0.6, 0, 0, 0.6, 0.3, 0, 0, 0}},
    {"CT bone 1", 120, {9.5, 45.5, 2.5, 35.5, 0.1, 0, 2.1, 0.1, 0.1, 0, 0.1, 4.5}},
    {"CT bone 2", 200, {8.9, 42.3, 2.7, 36.3, 0.1, 0, 3, 0.1, 0.1, 0, 0.1, 6.4}},
    {"CT bone 3", 300, {8.2, 39.1, 2.9, 37.2, 0.1, 0, 3.9, 0.1, 0.1, 0, 0.1, 8.3}},
    {"CT bone 4", 400, {7.6, 36.1, 3, 38, 0.1, 0.1, 4.7, 0.2, 0.1, 0, 0, 10.1}},
    {"CT bone 5", 500, {7.1, 33.5, 3.2, 38.7, 0.1, 0.1, 5.4, 0.2, 0, 0, 0, 11.7}},
    {"CT bone 6", 600, {6.6, 31, 3.3, 39.4, 0.1, 0.1, 6.1, 0.2, 0, 0, 0, 13.2}},
    {"CT bone 7", 700, {6.1, 28.7, 3.5, 40, 0.1, 0.1, 6.7, 0.2, 0, 0, 0, 14.6}},
    {"CT bone 8", 800, {5.6, 26.5, 3.6, 40.5, 0.1, 0.2, 7.3, 0.3, 0, 0, 0, 15.9}},
    {"CT bone 9", 900, {5.2, 24.6, 3.7, 41.1, 0.1, 0.2, 7.8, 0.3, 0, 0, 0, 17}},
    {"CT bone 10", 1000, {4.9, 22.7, 3.8, 41.6, 0.1, 0.2, 8.3, 0.3, 0, 0, 0, 18.1}},
    {"CT bone 11", 1100, {4.5, 21, 3.9, 42, 0.1, 0.2, 8.8, 0.3, 0, 0, 0, 19.2}},
    {"CT bone 12", 1200, {4.2, 19.4, 4, 42.5, 0.1, 0.2, 9.2, 0.3, 0, 0, 0, 20.1}},
    {"CT bone 13", 1300, {3.9, 17.9, 4.1, 42.9, 0.1, 0.2, 9.6, 0.3, 0, 0, 0, 21}},
    {"CT bone 14", 1400, {3.6, 16.5, 4.2, 43.2, 0.1, 0.2, 10, 0.3, 0, 0, 0, 21.9}},
    {"CT bone 15", 1500, {3.4, 15.5, 4.2, 43.5, 0.1, 0.2, 10.3, 0.3, 0, 0, 0, 22.5}},
}};

Calibration schneider_curve() {
  return {CalibrationKind::curve,
          {-1000, -98, -97, 14, 23, 100, 101, 1600, 3000},
          {0.00121, 0.93, 0.930486, 1.03, 1.031, 1.1199, 1.0762, 1.9642, 2.8}};
}

// Where the curve first reaches a density.
std::optional<double> ct_number_of(const Calibration& curve, double density) {
  const std::vector<double>& densities = curve.densities_g_cm3;
  const auto next = static_cast<std::size_t>(
      std::ranges::find_if(densities, [&](double at) { return at >= density; }) - densities.begin());
  if (next == densities.size()) return std::nullopt;
  if (next == 0) return curve.ct_numbers[0];
  return Curve{{densities[next - 1], densities[next]},
               {curve.ct_numbers[next - 1], curve.ct_numbers[next]}}(density);
}

}  // namespace

const std::vector<Material>& schneider_materials() {
  static const std::vector<Material> materials = [] {
    std::vector<Material> all;
    for (const Tissue& tissue : kTissues) {
      Material& material = all.emplace_back(Material{.name = tissue.name});
      material.density_g_cm3 = density_at(schneider_curve(), tissue.from_hu);
      for (std::size_t i = 0; i < kElements.size(); ++i) {
        if (tissue.percent.at(i) > 0) material.mass_fractions[kElements.at(i)] = tissue.percent.at(i);
      }
    }
    return all;
  }();
  return materials;
}

Calibration spelled_out(Calibration calibration) {
  const bool is_schneider = calibration.kind == CalibrationKind::schneider;
  if (is_schneider) calibration = schneider_curve();
  if (!calibration.materials.empty()) return calibration;
  std::vector<double>& starts = calibration.materials_from;
  starts.clear();
  for (std::size_t i = 0; i < kTissues.size(); ++i) {
    const std::optional<double> start =
        is_schneider ? kTissues.at(i).from_hu
                     : ct_number_of(calibration, schneider_materials()[i].density_g_cm3);
    if (!start && i > 0) break;
    // Schneider's densities fall once, and a curve may start well above air.
    while (!starts.empty() && start <= starts.back()) {
      starts.pop_back();
      calibration.materials.pop_back();
    }
    starts.push_back(start.value_or(calibration.ct_numbers[0]));
    calibration.materials.emplace_back(kTissues.at(i).name);
  }
  return calibration;
}

double density_at(const Calibration& calibration, double ct_number) {
  // A density of 0 would mean the material's own.
  return std::max(interpolated(calibration.ct_numbers, calibration.densities_g_cm3, ct_number), 1e-6);
}

std::size_t material_at(const Calibration& calibration, double ct_number) {
  const std::vector<double>& starts = calibration.materials_from;
  return static_cast<std::size_t>(std::upper_bound(starts.begin() + 1, starts.end(), ct_number) -
                                  starts.begin()) -
         1;
}

}  // namespace skiagram
