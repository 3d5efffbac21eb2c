#pragma once

#include "engine/photon/forced_detection.hpp"

// Runs a batch's histories on a device. Each call returns when they are done.
namespace skiagram {

void expose_on_cpu(const Device& cpu, const Batch& batch);
void force_on_cpu(const Device& cpu, const ScoreProbe& scorer);

// What a kernel keeps on a card from one launch to the next.
struct CardWorkspace {
  Buffer<std::uint32_t> counts;
  Allocation list;
  Allocation suspended;
  Allocation order;
};

void expose_on_card(const Device& card, const Batch& batch, CardWorkspace& workspace);
void force_on_card(const Device& card, const ScoreProbe& scorer, CardWorkspace& for_sites,
                   CardWorkspace& for_probes);

}  // namespace skiagram
