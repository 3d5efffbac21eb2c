#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// How people and spreadsheets write tables.
namespace skiagram::csv {

using Cells = std::vector<std::string_view>;

// Trimmed, without their outer quotes, and without the empty ones at the end.
Cells split(std::string_view line, char separator);

// In lower case, with "_" for anything but letters and digits.
std::string heading_of(std::string_view cell);
bool has_word(const std::string& heading, std::string_view word);

// Where a line's comment starts, if it has one.
std::size_t comment_start(std::string_view line);

struct Dialect {
  char separator;
  bool has_decimal_commas;
  std::size_t header_line = 0;  // if a word of it was known

  // NaN if it is empty, and infinite for text.
  double value_of(std::string_view cell) const;

  bool is_data(const Cells& cells) const;

  // Just above the numbers, such a row is the first of them with a slip in it, and no header.
  bool is_nearly_data(const Cells& cells, std::size_t header_width) const;
};

// The header says how the file is written if it has one of these words, and otherwise the rows that start
// with a number do.
Dialect dialect_of(const std::filesystem::path& file, std::string_view text,
                   std::initializer_list<std::string_view> header_words);

}  // namespace skiagram::csv
