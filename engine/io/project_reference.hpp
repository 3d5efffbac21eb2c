#pragma once

#include <string>

namespace skiagram {

// The Markdown of docs/project-file.md.
std::string project_reference();

}  // namespace skiagram
