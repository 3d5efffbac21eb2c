#pragma once

#include <string>
#include <variant>
#include <vector>

namespace skiagram {

using Cell = std::variant<std::string, double>;
using Table = std::vector<std::vector<Cell>>;

// UTF-8 with commas. Text that a spreadsheet would take for a formula gets a leading apostrophe.
std::string format_csv(const Table& table);

}  // namespace skiagram
