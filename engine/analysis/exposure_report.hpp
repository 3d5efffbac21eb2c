#pragma once

#include "engine/photon/scene.hpp"

namespace skiagram {

// One line of what a person reads of an exposure.
struct Figure {
  std::string key;  // for a program
  std::string label;
  Estimate value;
  std::string unit;
};

// The exposure in each of its measures. Empty unless the project scales its results.
std::vector<Figure> exposure_figures(const Scene& scene);

}  // namespace skiagram
