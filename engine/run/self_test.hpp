#pragma once

#include <string>
#include <vector>

#include "engine/device/device.hpp"

namespace skiagram {

struct SelfCheck {
  std::string name;
  double estimate;
  double expected;
  double tolerance;
  double samples_per_second;

  double error() const { return estimate - expected; }
  bool passed() const { return error() <= tolerance && -error() <= tolerance; }
};

// Estimates pi in single and double precision, then checks Beer-Lambert and the energy balance.
std::vector<SelfCheck> run_self_test(const Device& device);

}  // namespace skiagram
