#include "engine/io/project_reference.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/io/project_file.hpp"
#include "engine/project/schema.hpp"
#include "engine/run/material_catalog.hpp"

namespace skiagram {

std::string project_reference() {
  std::string page = fmt::format(R"(# The project file

<!-- Generated from engine/project/schema.cpp by `./skiagram reference > docs/project-file.md`. -->

A project is a TOML file, of `format_version = {}` unless it says otherwise. Every key is optional unless a message asks for it, and
carries its unit in its name. File names are relative to the project's folder. Coordinates are DICOM's LPS: +x is the
patient's left, +y the back and +z the head. An unknown key is an error, and so is one that the other settings leave
unused.
)",
                                 Project::kFormatVersion);

  Project defaults;
  defaults.materials.emplace_back();
  defaults.bodies.emplace_back();
  defaults.meters.emplace_back();
  for (const Section& section : sections(defaults)) {
    const std::string title =
        section.index >= 0 ? fmt::format("`[[{}]]`", section.table) : fmt::format("`[{}]`", section.table);
    page += fmt::format("\n## {}\n\n{}\n\n| Key | Value | Default | Meaning |\n|---|---|---|---|\n",
                        section.table.empty() ? "Top level" : title, section.help);
    for (const Field& field : section.fields) {
      page += fmt::format("| `{}` | {} | `{}` | {}{} |\n", field.key, field.expectation(),
                          format_value(field.get()), field.help,
                          field.condition.empty() ? "" : fmt::format(" Used when {}.", field.condition));
    }
  }

  Names built_in{"vacuum"};
  for (const Material& material : built_in_materials()) built_in.push_back(material.name);
  return page + fmt::format(R"(
## Names of materials

A name is looked up, in any letter case, among the project's materials, then the built-in ones, then NIST's 180
compounds (`skiagram material --list`). Last, it is read as a chemical formula.

The built-in materials, defined in `resources/materials.toml`, are: {}.
)",
                            fmt::join(built_in, ", "));
}

}  // namespace skiagram
