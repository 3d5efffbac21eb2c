#pragma once

#include "engine/photon/scene.hpp"

namespace skiagram {

// Warnings of settings that can be run, but that are seldom meant. Most come from a wrong unit.
std::vector<Problem> check_scanner_set_up(const Scene& scene);

// Throws InputError if an energy bin would stay empty.
void require_countable_photons(const Sensor& sensor, const SourcePlan& source);

}  // namespace skiagram
