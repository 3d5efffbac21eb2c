#pragma once

#include "engine/photon/batch.hpp"

namespace skiagram {

// Analogue transport on a card. It keeps its working memory from one batch to the next.
class CardTransport {
 public:
  // Returns when the batch is done.
  void run(const Device& card, const Batch& batch);

 private:
  Buffer<std::uint32_t> counts_;
  Buffer<Contact> contacts_;
};

}  // namespace skiagram
