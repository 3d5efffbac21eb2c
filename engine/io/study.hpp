#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/errors.hpp"
#include "engine/project/project.hpp"

namespace skiagram {

// How version 1.5b turns an image into charge.
struct VictreReadout {
  double swank = 1;
  double offset_electrons = 0;
  bool is_half_cone = false;
};

// What an MC-GPU deck asks for besides the simulation itself.
struct DeckRequests {
  std::filesystem::path image_file;
  std::filesystem::path dose_file;
  int card = 0;
  std::optional<VictreReadout> victre;  // for a deck of version 1.5b
};

// A project together with where it came from.
struct Study {
  Project project;
  std::filesystem::path file;
  std::map<std::string, std::size_t> lines;  // by key
  std::optional<DeckRequests> deck;
  std::vector<Problem> warnings;

  // Adds the file and the line of the problem's key.
  Problem locate(Problem problem) const;
};

// Reads a TOML project, or else an MC-GPU deck. A deck's files are looked for in `working_folder` first,
// as MC-GPU does, and then beside the deck.
Study open_study(const std::filesystem::path& file, const std::filesystem::path& working_folder);

}  // namespace skiagram
