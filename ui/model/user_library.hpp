#pragma once

#include <vector>

#include "engine/project/project.hpp"

// The user's own materials, kept between projects in a file of the project format. A project gets copies,
// so it never depends on the library.
namespace skiagram::ui {

std::vector<Material> read_user_library();

// `material` first, then the materials of `others` that it is mixed from.
std::vector<Material> with_ingredients(const Material& material, const std::vector<Material>& others);

// Replaces those of the same names.
void keep_in_user_library(const std::vector<Material>& materials);

}  // namespace skiagram::ui
