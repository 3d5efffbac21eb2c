#pragma once

#include <filesystem>
#include <string_view>

#include "engine/io/study.hpp"

namespace skiagram::mcgpu {

// Turns an MC-GPU 1.3 input file into an ordinary project, in the deck's own coordinates.
Study parse_deck(std::string_view text, const std::filesystem::path& file,
                 const std::filesystem::path& working_folder);

}  // namespace skiagram::mcgpu
