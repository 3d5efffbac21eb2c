#pragma once

#include "ui/image/image_view.hpp"

namespace skiagram::ui {

enum class Comparison : std::uint8_t { off, side_by_side, difference, ratio };

// A copy on the host, which outlives the run and its device.
std::shared_ptr<const ImageSnapshot> pinned_copy(const ImageSnapshot& image);

// When the two cannot be compared in that way, the caption says why.
Picture picture_of(const std::shared_ptr<const ImageSnapshot>& image, bool logarithmic,
                   const std::shared_ptr<const ImageSnapshot>& pinned, Comparison comparison);

}  // namespace skiagram::ui
