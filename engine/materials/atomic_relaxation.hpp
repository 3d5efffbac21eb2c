#pragma once

#include <vector>

#include "engine/materials/substance.hpp"

namespace skiagram {

// An element's K and L vacancies that can emit above 1 keV. An L vacancy may first move to a higher L
// shell (Coster-Kronig), and a K-alpha line leaves an L vacancy that may emit a second photon. Vacancies
// that Auger electrons leave, and those in outer shells, emit nothing.
std::vector<Vacancy> radiative_vacancies(int atomic_number);

}  // namespace skiagram
