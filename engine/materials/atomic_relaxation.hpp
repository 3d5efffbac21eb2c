#pragma once

#include <vector>

#include "engine/materials/substance.hpp"

namespace skiagram {

struct EmissionLine {
  int code;     // xraylib's
  double rate;  // the share of the shell's photons
  double kev;
};

// Those that fill the K shell, 0, or one of the L shells, 1 to 3.
std::vector<EmissionLine> emission_lines(int atomic_number, int shell);

// An element's K and L vacancies that can emit above 1 keV. An L vacancy may first move to a higher L
// shell (Coster-Kronig), and a K-alpha line leaves an L vacancy that may emit a second photon. Vacancies
// that Auger electrons leave, and those in outer shells, emit nothing.
std::vector<Vacancy> radiative_vacancies(int atomic_number);

}  // namespace skiagram
