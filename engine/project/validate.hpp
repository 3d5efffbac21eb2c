#pragma once

#include <vector>

#include "engine/core/errors.hpp"
#include "engine/project/project.hpp"

namespace skiagram {

// The errors that show in the project itself, without opening any file that it names.
std::vector<Problem> validate(Project project);

// Throws the first of them as an InputError.
void require_valid(const Project& project);

}  // namespace skiagram
