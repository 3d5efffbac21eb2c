#include "engine/io/number_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/core/text.hpp"
#include "engine/io/input_file.hpp"
#include "engine/io/line_reader.hpp"

namespace skiagram {
namespace {

using Cells = std::vector<std::string_view>;

constexpr std::size_t kMostColumns = 256;
constexpr std::string_view kTypesetMinus = "\u2212";

Cells split(std::string_view line, char separator) {
  Cells cells;
  while (!line.empty() && cells.size() < kMostColumns) {
    if (separator == ' ') {
      cells.push_back(take_word(line));
      continue;
    }
    const std::size_t start = line.find_first_not_of(' ');
    const bool is_quoted = start != std::string_view::npos && line[start] == '"';
    const std::size_t end =
        std::min(line.find(separator, is_quoted ? line.find('"', start + 1) : 0), line.size());
    std::string_view cell = trimmed(line.substr(0, end));
    if (cell.size() > 1 && cell.starts_with('"') && cell.ends_with('"'))
      cell = trimmed(cell.substr(1, cell.size() - 2));
    cells.push_back(cell);
    line.remove_prefix(std::min(end + 1, line.size()));
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

struct Dialect {
  char separator;
  bool has_decimal_commas;

  double value_of(std::string_view cell) const {
    if (cell.empty()) return NAN;
    std::string word(cell);
    if (word.starts_with(kTypesetMinus)) word.replace(0, kTypesetMinus.size(), "-");
    if (has_decimal_commas) std::ranges::replace(word, ',', '.');
    return parse_number(word).value_or(INFINITY);
  }

  std::ptrdiff_t numbers_in(const Cells& cells) const {
    return std::ranges::count_if(cells,
                                 [this](std::string_view cell) { return std::isfinite(value_of(cell)); });
  }

  // Just above the numbers, such a row is the first of them with a slip in it, and no header.
  bool is_nearly_data(const Cells& cells, std::size_t header_width) const {
    const bool starts_like_numbers = std::ranges::all_of(
        cells, [](std::string_view cell) { return cell.find_first_of("0123456789+-.") == 0; });
    return std::ranges::count(
               std::array{starts_like_numbers, numbers_in(cells) > 0, cells.size() == header_width}, true) >=
           2;
  }

  bool is_data(const Cells& cells) const {
    const std::ptrdiff_t numbers = numbers_in(cells);
    return numbers > 0 &&
           2 * numbers >= std::ssize(cells) - std::ranges::count(cells, "") + (numbers == 1 ? 1 : 0);
  }
};

// The rows that start with a number say how the file is written.
Dialect dialect_of(const std::filesystem::path& file, std::string_view text) {
  LineReader lines(file, text);
  std::string_view last;
  bool has_points = false;
  while (const auto line = lines.next_record()) {
    const std::size_t start = line->find_first_not_of("\"+-.,; \t");
    if (start == std::string_view::npos || std::isdigit(static_cast<unsigned char>((*line)[start])) == 0)
      continue;
    has_points = (has_points && !last.empty()) || line->find('.') != std::string_view::npos;
    last = *line;
  }
  for (const char separator : {';', '\t'}) {
    if (last.find(separator) != std::string_view::npos) return {separator, !has_points};
  }
  return {last.find(',') != std::string_view::npos ? ',' : ' ', false};
}

// A spreadsheet's failed formula starts with "#" too, and must not hide its row.
std::size_t comment_start(std::string_view line) {
  const std::size_t start = line.find('#');
  if (start == std::string_view::npos) return start;
  for (const std::string_view failure :
       {"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"}) {
    if (line.substr(start).starts_with(failure)) return std::string_view::npos;
  }
  return start;
}

// As in 12,500: the comma could be a decimal one or mark the thousands.
bool may_be_grouped(std::string_view cell) {
  if (cell.starts_with('-')) cell.remove_prefix(1);
  return cell.size() > 4 && cell.size() < 8 && cell.find(',') == cell.size() - 4 && !cell.starts_with('0');
}

std::string heading_of(std::string_view cell) {
  std::string heading;
  for (const char c : lower_case(cell)) {
    if (std::isalnum(static_cast<unsigned char>(c)) != 0) {
      heading += c;
    } else if (!heading.empty() && heading.back() != '_') {
      heading += '_';
    }
  }
  if (heading.ends_with('_')) heading.pop_back();
  return heading;
}

// Of a row of units under the header.
bool is_unit(std::string_view cell) {
  constexpr std::array<std::string_view, 11> kUnits{"",    "mm",  "cm", "m",  "deg", "ev",
                                                    "kev", "mev", "kv", "ma", "mas"};
  return std::ranges::find(kUnits, heading_of(cell)) != kUnits.end();
}

void add_units(const Cells& units, std::vector<std::string>& headings) {
  for (std::size_t i = 0; i < units.size(); ++i) {
    const std::string unit = heading_of(units[i]);
    if (!unit.empty() && !has_word(headings[i], unit)) headings[i] += "_" + unit;
  }
}

}  // namespace

bool has_word(const std::string& heading, std::string_view word) {
  return ("_" + heading + "_").find(fmt::format("_{}_", word)) != std::string::npos;
}

NumberTable::NumberTable(std::filesystem::path file, std::string_view text) : file_(std::move(file)) {
  const Dialect dialect = dialect_of(file_, text);
  std::size_t first_comma_line = 0;
  bool commas_are_clear = dialect.separator != '\t';
  const auto add_row = [&](const Cells& cells, std::size_t line) {
    lines_.push_back(line);
    std::vector<double>& row = cells_.emplace_back();
    for (const std::string_view cell : cells) {
      row.push_back(dialect.value_of(cell));
      if (commas_are_clear || !std::isfinite(row.back()) || cell.find(',') == std::string_view::npos)
        continue;
      commas_are_clear = !may_be_grouped(cell);
      if (first_comma_line == 0) first_comma_line = line;
    }
  };

  std::vector<std::pair<Cells, std::size_t>> doubtful;
  LineReader lines(file_, text);
  while (const auto line = lines.next_line()) {
    const std::size_t comment = comment_start(*line);
    const bool is_comment = comment != std::string_view::npos && trimmed(line->substr(0, comment)).empty();
    const Cells cells =
        split(is_comment ? line->substr(comment + 1) : line->substr(0, comment), dialect.separator);
    if (cells.empty() || (is_comment && !cells_.empty())) continue;
    if (cells_.empty() && (is_comment || !dialect.is_data(cells))) {
      if (cells.size() <= headings_.size() && std::ranges::all_of(cells, is_unit)) {
        add_units(cells, headings_);
        continue;
      }
      if (!is_comment && dialect.is_nearly_data(cells, headings_.size())) {
        doubtful.emplace_back(cells, lines.line_number());
        continue;
      }
      if (!is_comment) doubtful.clear();
      // A comment is the header only if nothing better comes.
      if (cells.size() < 2 && !headings_.empty() && is_comment) continue;
      headings_.clear();
      std::ranges::transform(cells, std::back_inserter(headings_), heading_of);
      header_line_ = lines.line_number();
      continue;
    }
    for (const auto& [earlier, number] : std::exchange(doubtful, {})) {
      if (earlier.size() == cells.size()) add_row(earlier, number);
    }
    add_row(cells, lines.line_number());
  }
  if (!commas_are_clear && first_comma_line > 0) {
    throw InputError::in_file(file_, first_comma_line,
                              "The commas in these numbers could mark thousands or decimals. Leave them out, "
                              "or use decimal points.");
  }
  if (cells_.empty()) {
    throw InputError::in_file(file_, 0,
                              "The file has no rows of numbers. Save it as CSV in UTF-8, with one number in "
                              "each cell and no units or thousands separators.");
  }
  if (headings_.size() < 2 && cells_.front().size() > 1) headings_.clear();
}

NumberTable NumberTable::read(const std::filesystem::path& file) {
  return {file, read_text(file, kMostBytes)};
}

std::optional<std::size_t> NumberTable::find(std::initializer_list<std::string_view> names) const {
  return only_column(*names.begin(), [&](const std::string& heading) {
    return std::ranges::find(names, heading) != names.end();
  });
}

std::optional<std::size_t> NumberTable::find_word(std::initializer_list<std::string_view> words) const {
  return only_column(*words.begin(), [&](const std::string& heading) {
    return std::ranges::any_of(words, [&](std::string_view word) { return has_word(heading, word); });
  });
}

std::optional<std::size_t> NumberTable::only_column(
    std::string_view what, const std::function<bool(const std::string&)>& is_named) const {
  if (std::ranges::count_if(headings_, is_named) > 1)
    throw error_in_header(fmt::format("More than one column gives {}. Keep one.", what));
  const auto found = std::ranges::find_if(headings_, is_named);
  return found == headings_.end() ? std::nullopt : std::optional<std::size_t>(found - headings_.begin());
}

std::vector<double> NumberTable::column(std::size_t number) const {
  std::vector<double> values;
  for (std::size_t row = 0; row < rows(); ++row) {
    if (!headings_.empty() && cells_[row].size() > headings_.size()) {
      throw error_in_row(
          row,
          "The row has more cells than the header. If it has decimal commas, separate the cells with "
          "semicolons.");
    }
    values.push_back(number < cells_[row].size() ? cells_[row][number] : NAN);
    if (std::isnan(values.back()))
      throw error_in_row(row,
                         fmt::format("There is a gap in {}. Fill it, or remove the row.", name_of(number)));
    if (std::isinf(values.back())) {
      throw error_in_row(row, fmt::format("The cell in {} is not a number. Give one with no thousands "
                                          "separator, and put its unit in the header.",
                                          name_of(number)));
    }
  }
  return values;
}

std::vector<double> NumberTable::ascending(std::size_t number) const {
  std::vector<double> values = column(number);
  const auto fall = std::ranges::adjacent_find(values, std::greater_equal{});
  if (fall == values.end()) return values;
  throw error_in_row(
      static_cast<std::size_t>(fall - values.begin()) + 1,
      fmt::format("The value in {} is not above the one before. Sort the rows, and give each once.",
                  name_of(number)));
}

std::vector<double> NumberTable::positive(std::size_t number) const {
  std::vector<double> values = column(number);
  const auto low = std::ranges::find_if(values, [](double value) { return value <= 0; });
  if (low == values.end()) return values;
  throw error_in_row(
      static_cast<std::size_t>(low - values.begin()),
      fmt::format("{:g} is not allowed in {}. Give a value above zero.", *low, name_of(number)));
}

std::string NumberTable::name_of(std::size_t column) const {
  return "column " + (column < headings_.size() ? in_quotes(headings_[column]) : std::to_string(column + 1));
}

InputError NumberTable::error_in_row(std::size_t row, std::string message) const {
  return InputError::in_file(file_, lines_.at(row), std::move(message));
}

InputError NumberTable::error_in_header(std::string message) const {
  return InputError::in_file(file_, header_line_, std::move(message));
}

}  // namespace skiagram
