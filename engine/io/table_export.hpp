#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace skiagram {

using Cell = std::variant<std::string, double>;
using Table = std::vector<std::vector<Cell>>;

// UTF-8 with commas. Text that a spreadsheet would take for a formula gets a leading apostrophe.
std::string format_csv(const Table& table);

// An uncompressed TIFF of 32-bit floats, with the image's first row at the bottom.
void write_float_tiff(const std::filesystem::path& file, std::span<const float> values, std::uint32_t columns,
                      double column_mm, double row_mm);

}  // namespace skiagram
