#pragma once

#include "engine/photon/scene.hpp"

namespace skiagram {

// What the project's exposure amounts to in each measure. `surroundings` attenuates the beam on its way to
// the kerma point, and `ctdi` is for one photon. Throws InputError.
ExposureFigures measure_exposure(const Project& project, const SourcePlan& source,
                                 const Absorber& surroundings, const std::optional<Ctdi>& ctdi);

// The mAs of the whole scan that has this many photons in these views; nothing if the output is not known.
std::optional<double> equivalent_mas(const SourcePlan& source, ViewRange views, double photons);

}  // namespace skiagram
