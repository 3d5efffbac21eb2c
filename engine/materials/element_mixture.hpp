#pragma once

#include <map>
#include <vector>

#include "engine/materials/composition.hpp"
#include "engine/materials/substance.hpp"

namespace skiagram {

// A mixture of free atoms, with data from xraylib (Schoonjans et al., Spectrochim. Acta B 66, 2011).
class ElementMixture final : public Substance {
 public:
  static constexpr double kLowestKev = 1;
  static constexpr double kHighestKev = 800;

  explicit ElementMixture(Composition composition);

  const Composition& composition() const { return composition_; }

  double lowest_kev() const override { return kLowestKev; }
  double highest_kev() const override { return kHighestKev; }
  std::vector<double> edges_kev() const override;
  MassAttenuation attenuation(double kev) const override;
  double squared_form_factor(double kev, double versine) const override;
  double incoherent_function(double kev, double versine) const override;
  std::vector<ElectronShell> shells() const override;
  std::vector<Vacancy> vacancies() const override;
  double vacancy_share(const Vacancy& vacancy, double kev) const override;

 private:
  Composition composition_;
  std::map<int, std::vector<double>> edges_;  // by element, then by xraylib's shell number; 0 for none
  std::vector<double> squared_form_factor_;   // both on a logarithmic grid of momentum transfer
  std::vector<double> incoherent_function_;
};

}  // namespace skiagram
