#pragma once

#include <functional>

#include "engine/photon/transport.hpp"

namespace skiagram::card {

// Calls run(part) for parts of a batch that together hold all its histories. If the dose grid does not fit in
// the card's cache, a part's histories are ordered by their place in the field, so that those in flight share
// what is cached. Scores are integers, so the order changes no result.
void in_beam_order(const Device& card, const Batch& batch, CardWorkspace& workspace,
                   const std::function<void(const Batch&)>& run);

}  // namespace skiagram::card
