#pragma once

#include <cstdint>
#include <vector>

#include "engine/core/errors.hpp"
#include "engine/photon/scene.hpp"

namespace skiagram {

// Warnings about a set-up that runs, but is probably not what the user meant.
std::vector<Problem> check_set_up(const Scene& scene);

// Throws an InputError if the scene's tallies and results cannot fit in `memory_bytes`.
void require_memory(const Scene& scene, std::uint64_t memory_bytes);

}  // namespace skiagram
