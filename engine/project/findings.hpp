#pragma once

#include <string>
#include <vector>

#include "engine/core/errors.hpp"

namespace skiagram {

struct Findings {
  std::vector<Problem> problems;

  void require(bool holds, std::string key, std::string message) {
    if (!holds) problems.push_back({Severity::error, std::move(key), std::move(message)});
  }
};

}  // namespace skiagram
