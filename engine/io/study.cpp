#include "engine/io/study.hpp"

#include "engine/core/text.hpp"
#include "engine/io/input_file.hpp"
#include "engine/io/mcgpu/deck.hpp"
#include "engine/io/project_file.hpp"
#include "engine/project/schema.hpp"

namespace skiagram {

namespace {

Problem with_field_of_missing_file(const Study& study, Problem problem) {
  std::error_code ignored;
  if (std::filesystem::exists(problem.file, ignored)) return problem;
  Project project = study.project;
  for (const Section& section : sections(project)) {
    for (const Field& field : section.fields) {
      if (field.type != FieldType::path || field.get() != Value{problem.file.string()}) continue;
      return study.locate({problem.severity, section.path(field.key), problem.text()});
    }
  }
  return problem;
}

}  // namespace

Problem Study::locate(Problem problem) const {
  if (!problem.file.empty()) return with_field_of_missing_file(*this, std::move(problem));
  if (problem.key.starts_with("--")) return problem;
  problem.file = file;
  // A key that the file leaves out is placed at its table.
  for (const std::string& key : {problem.key, problem.key.substr(0, problem.key.rfind('.'))}) {
    if (const auto found = lines.find(key); found != lines.end()) {
      problem.line = found->second;
      break;
    }
  }
  // A deck has lines, but no keys.
  if (deck && problem.line > 0) problem.key.clear();
  return problem;
}

Study open_study(const std::filesystem::path& file, const std::filesystem::path& working_folder) {
  const std::string text = read_text(file, 16'000'000);
  if (lower_case(file.extension().string()) == ".toml") return parse_project(text, file);
  return mcgpu::parse_deck(text, file, working_folder);
}

}  // namespace skiagram
