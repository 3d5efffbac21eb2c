#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace skiagram {

// The bytes of a PNG that shows a signal as a radiograph: logarithmic, with dense parts bright, and the
// first row at the bottom.
std::string radiograph_png(std::span<const float> signal, std::uint32_t columns, std::uint32_t rows);

}  // namespace skiagram
