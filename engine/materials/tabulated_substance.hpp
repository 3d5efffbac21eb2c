#pragma once

#include <vector>

#include "engine/materials/substance.hpp"

namespace skiagram {

// A substance given by PENELOPE's tables, as MC-GPU's material files hold them. They have no fluorescence.
class TabulatedSubstance final : public Substance {
 public:
  // A node of the cumulative squared form factor in PENELOPE's rational interpolation (RITA).
  struct FormFactorNode {
    double squared_transfer;  // (20.6074 q / m c)^2
    double cumulative;
    double a;
    double b;
  };

  struct Tables {
    double density_g_cm3 = 0;
    std::vector<double> energies_kev;  // ascending, at least two
    std::vector<MassAttenuation> attenuation;
    std::vector<FormFactorNode> form_factor;
    std::vector<ElectronShell> shells;
  };

  explicit TabulatedSubstance(Tables tables) : tables_(std::move(tables)) {}

  double density_g_cm3() const { return tables_.density_g_cm3; }

  double lowest_kev() const override { return tables_.energies_kev.front(); }
  double highest_kev() const override { return tables_.energies_kev.back(); }
  std::vector<double> edges_kev() const override;
  MassAttenuation attenuation(double kev) const override;
  double squared_form_factor(double kev, double versine) const override;
  double incoherent_function(double kev, double versine) const override;
  std::vector<ElectronShell> shells() const override { return tables_.shells; }

 private:
  Tables tables_;
};

}  // namespace skiagram
