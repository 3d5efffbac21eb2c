#pragma once

#include <vector>

namespace skiagram {

// Mass attenuation coefficients in cm2/g.
struct MassAttenuation {
  double photoelectric = 0;
  double compton = 0;
  double rayleigh = 0;

  double total() const { return photoelectric + compton + rayleigh; }
};

// Electrons that share a binding energy and a Compton profile.
struct ElectronShell {
  double electrons;  // in any unit that is common to the substance
  double binding_kev;
  double profile_at_zero;  // J(0) of one electron, with momentum in units of m c
};

// One way in which a vacancy fills with at least one photon.
struct Relaxation {
  double probability;
  double first_kev;
  double second_kev;  // 0 for none
};

// A K or L shell of one element, emptied by photoelectric absorption.
struct Vacancy {
  int atomic_number;
  int shell;  // 0 for K, 1 to 3 for L1 to L3
  std::vector<Relaxation> relaxations;
};

// The photon physics of one kind of matter, whatever its density. Angles are given as the versine,
// 1 - cos, which keeps its precision in the forward direction.
class Substance {
 public:
  virtual ~Substance() = default;

  virtual double lowest_kev() const = 0;
  virtual double highest_kev() const = 0;
  // Energies at which attenuation jumps.
  virtual std::vector<double> edges_kev() const = 0;
  virtual MassAttenuation attenuation(double kev) const = 0;

  // The factors by which the atoms change Thomson and Klein-Nishina scattering, each up to a constant.
  virtual double squared_form_factor(double kev, double versine) const = 0;
  virtual double incoherent_function(double kev, double versine) const = 0;
  virtual std::vector<ElectronShell> shells() const = 0;

  virtual std::vector<Vacancy> vacancies() const { return {}; }
  // The share of photoelectric absorptions that leave this vacancy.
  virtual double vacancy_share(const Vacancy& /*vacancy*/, double /*kev*/) const { return 0; }
};

}  // namespace skiagram
