#pragma once

#include <functional>

#include "engine/materials/substance.hpp"

namespace skiagram {

// The mean share of its energy that a photon loses in Compton scatter. `change` adds to that of an electron
// at rest, and is smooth.
double mean_compton_transfer(const Substance& substance, double kev,
                             const std::function<double(double versine)>& change = {});

// The mass energy-absorption coefficient in cm2/g: what collisions give to electrons. Bremsstrahlung is taken
// as absorbed, which suits light materials. (xraylib's own CS_Energy is off by up to a third.)
std::vector<double> energy_absorption(const Substance& substance, const std::vector<double>& energies_kev);

// The air kerma of one photon per mm2, in mGy.
double air_kerma_per_fluence(double kev);

}  // namespace skiagram
