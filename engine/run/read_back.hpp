#pragma once

#include <memory>
#include <vector>

#include "engine/device/device.hpp"
#include "engine/materials/substance.hpp"

namespace skiagram {

// Builds a substance's tables, and evaluates them on the device as transport does. Throws InputError for
// an energy outside the substance's range.
std::vector<MassAttenuation> read_back_attenuation(const Device& device,
                                                   const std::shared_ptr<const Substance>& substance,
                                                   const std::vector<double>& energies_kev);

}  // namespace skiagram
