#pragma once

#include <cstdint>

#include "engine/device/for_each.hpp"

namespace skiagram {

struct Pair {
  double first = 0;
  double second = 0;

  SKIAGRAM_HD Pair operator+(const Pair& other) const { return {first + other.first, second + other.second}; }
};

template <class Term>
struct SumTerms {
  Term term;
  std::uint64_t count;
  std::uint64_t part_count;
  Pair* parts;

  SKIAGRAM_HD void operator()(std::uint64_t part) const {
    Pair sum;
    for (std::uint64_t i = part; i < count; i += part_count) sum = sum + term(i);
    parts[part] = sum;
  }
};

// Sums term(0) to term(count - 1) in a fixed order, so that a run stops at the same history every time.
template <class Term>
Pair sum_pairs(const Device& device, std::uint64_t count, const Term& term, Buffer<Pair>& scratch) {
  // An odd stride, since a power of two would put all of a CPU thread's reads in one cache set.
  scratch.reset(device, 16411);
  for_each(device, scratch.size(), SumTerms<Term>{term, count, scratch.size(), scratch.data()});
  Pair sum;
  for (const Pair& part : scratch.download()) sum = sum + part;
  return sum;
}

}  // namespace skiagram
