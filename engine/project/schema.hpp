#pragma once

#include <string_view>
#include <vector>

#include "engine/project/body_schema.hpp"
#include "engine/project/field.hpp"
#include "engine/project/project.hpp"

// The one declaration of every project field. The file reader and writer, validation, --set, the property
// panel and the reference page all derive from it.
namespace skiagram {

inline constexpr std::size_t kMostBodies = 20'000;
inline constexpr std::size_t kMostMaterials = 2'000;
inline constexpr std::size_t kMostMeters = 256;

// The top level and the tables that occur once.
std::vector<Section> single_sections(Project& project);

Section describe(Material& material, int index);

Section describe(Meter& meter, int index);

// All of the above, in the order of the file.
std::vector<Section> sections(Project& project);

// The table that `path` names: "", "source", "bodies[2]", or "bodies.NAME". Throws InputError.
Section section_at(Project& project, std::string_view path);

}  // namespace skiagram
