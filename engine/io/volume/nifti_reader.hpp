#pragma once

#include "engine/image/image.hpp"
#include "engine/io/input_file.hpp"

namespace skiagram {

// ITK's own reader refuses a sheared volume, as a tilted CT gives, and turns NaN into 0.
Image read_nifti(const std::filesystem::path& file, const ReadWatcher& watcher);

}  // namespace skiagram
