#include "engine/io/study.hpp"

#include "engine/core/text.hpp"
#include "engine/io/input_file.hpp"
#include "engine/io/mcgpu/deck.hpp"
#include "engine/io/project_file.hpp"

namespace skiagram {

Problem Study::locate(Problem problem) const {
  if (!problem.file.empty() || problem.key.starts_with("--")) return problem;
  problem.file = file;
  // A key that the file leaves out is placed at its table.
  for (const std::string& key : {problem.key, problem.key.substr(0, problem.key.rfind('.'))}) {
    if (const auto found = lines.find(key); found != lines.end()) {
      problem.line = found->second;
      break;
    }
  }
  return problem;
}

Study open_study(const std::filesystem::path& file, const std::filesystem::path& working_folder) {
  const std::string text = read_text(file, 16'000'000);
  if (lower_case(file.extension().string()) == ".toml") return parse_project(text, file);
  return mcgpu::parse_deck(text, file, working_folder);
}

}  // namespace skiagram
