#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "engine/core/errors.hpp"

namespace skiagram {

// Walks through a text of one record a line, in which "#" starts a comment. Its errors name the line.
// `what` reads like "the number of pixels".
class LineReader {
 public:
  LineReader(std::filesystem::path file, std::string_view text) : file_(std::move(file)), rest_(text) {}

  const std::filesystem::path& file() const { return file_; }
  std::size_t line_number() const { return line_number_; }
  std::string_view rest() const { return rest_; }

  std::optional<std::string_view> next_line();

  // The next line that holds more than a comment, trimmed and without its comment.
  std::optional<std::string_view> next_record();
  std::string_view record(std::string_view what);

  // Moves past the next line that contains `marker`, in any letter case, and returns it.
  std::string_view skip_to(std::string_view marker);

  // The first numbers of the next record. As in MC-GPU, words after them are ignored.
  template <std::size_t kCount>
  std::array<double, kCount> numbers(std::string_view what) {
    return numbers_in<kCount>(record(what), what);
  }

  template <std::size_t kCount>
  std::array<double, kCount> numbers_in(std::string_view text, std::string_view what) const {
    std::array<double, kCount> values{};
    for (double& value : values) value = take_number(text, what);
    return values;
  }

  std::int64_t whole(double value, double low, double high, std::string_view what) const;

  InputError error(std::string message) const {
    return InputError::in_file(file_, line_number_, std::move(message));
  }

 private:
  double take_number(std::string_view& text, std::string_view what) const;

  std::filesystem::path file_;
  std::string_view rest_;
  std::size_t line_number_ = 0;
};

}  // namespace skiagram
