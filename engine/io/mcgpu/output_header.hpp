#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/version.hpp"
#include "engine/io/study.hpp"

namespace skiagram::mcgpu {

// Headers have as many lines as MC-GPU's, since users' scripts skip them by count.
inline std::string padded_header(const DeckRequests& deck, const std::string& lines, std::size_t count) {
  std::string header =
      fmt::format("#\n#  Skiagram {}, in the format of MC-GPU {}\n", kVersion, deck.victre ? "1.5b" : "1.3");
  for (auto have = static_cast<std::size_t>(std::ranges::count(lines, '\n')) + 2; have < count; ++have)
    header += "#\n";
  return header + lines;
}

}  // namespace skiagram::mcgpu
