#include "engine/io/table_export.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/core/text.hpp"

namespace skiagram {
namespace {

std::string csv_cell(const Cell& cell) {
  if (const auto* number = std::get_if<double>(&cell)) return fmt::format("{:.7g}", *number);
  const auto& text = std::get<std::string>(cell);
  std::string escaped = trimmed(text).find_first_of("=+-@") == 0 ? "\"'" : "\"";
  for (const char c : text) escaped.append(c == '"' ? 2 : 1, c);
  return escaped + '"';
}

}  // namespace

std::string format_csv(const Table& table) {
  std::string text;
  for (const std::vector<Cell>& row : table) {
    std::vector<std::string> cells(row.size());
    std::ranges::transform(row, cells.begin(), csv_cell);
    text += fmt::format("{}\n", fmt::join(cells, ","));
  }
  return text;
}

}  // namespace skiagram
