#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/errors.hpp"
#include "engine/io/csv_dialect.hpp"

namespace skiagram {

using csv::has_word;

// A table of numbers as a spreadsheet or a script saves it: separated by commas, semicolons, tabs or spaces,
// perhaps with decimal commas, a title, empty rows and "#" comments. Every failure is an InputError.
class NumberTable {
 public:
  static constexpr std::size_t kMostBytes = 256'000'000;

  using Words = std::initializer_list<std::string_view>;

  // A row with one of `header_words` in a cell is known to be the header, and the rows below it may then be
  // mostly text.
  NumberTable(std::filesystem::path file, std::string_view text, Words header_words = {});
  static NumberTable read(const std::filesystem::path& file, Words header_words = {});

  // In lower case, with "_" for anything but letters and digits: "Source X (mm)" is "source_x_mm". Empty if
  // the table has no header.
  const std::vector<std::string>& headings() const { return headings_; }

  // The column with one of these headings.
  std::optional<std::size_t> find(std::initializer_list<std::string_view> names) const;

  // The column whose heading holds one of these words.
  std::optional<std::size_t> find_word(std::initializer_list<std::string_view> words) const;

  // `what` names it, if several headings pass.
  std::optional<std::size_t> find_column(std::string_view what,
                                         const std::function<bool(const std::string&)>& is_named) const;

  std::size_t rows() const { return lines_.size(); }
  std::size_t width() const { return cells_.front().size(); }

  // An empty cell is an error unless there is a value for it.
  std::vector<double> column(std::size_t number, std::optional<double> for_gaps = std::nullopt) const;

  // Only below a known header.
  std::string text(std::size_t row, std::size_t column) const;

  // The same, if each value is above the one before, or above zero.
  std::vector<double> ascending(std::size_t number) const;
  std::vector<double> positive(std::size_t number) const;

  InputError error_in_row(std::size_t row, std::string message) const;
  InputError error_in_header(std::string message) const;

 private:
  void read_rows(std::string_view text, const csv::Dialect& dialect);
  void read_rows_below(std::string_view text, const csv::Dialect& dialect);
  void add_row(const csv::Cells& cells, std::size_t line, const csv::Dialect& dialect);
  std::string name_of(std::size_t column) const;

  std::filesystem::path file_;
  std::vector<std::string> headings_;
  std::size_t header_line_ = 0;
  std::vector<std::size_t> lines_;
  std::vector<std::vector<double>> cells_;  // by row; NaN where empty, and infinite for text
  std::vector<std::vector<std::string>> texts_;
  char doubtful_mark_ = 0;  // that could be the decimal one or mark the thousands; 0 once that is clear
  std::size_t first_doubtful_line_ = 0;
};

}  // namespace skiagram
