#pragma once

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>

namespace skiagram {

enum class Severity : std::uint8_t { warning, error };

// Something wrong or doubtful in the user's input. The message gives the cause and then the remedy.
struct Problem {
  Severity severity = Severity::error;
  std::string key;  // such as "bodies[2].size_mm"; empty when no field is to blame
  std::string message;
  std::filesystem::path file{};  // empty for the project itself
  std::size_t line = 0;          // from 1; 0 when unknown

  // "file:line: key: message", without the parts that are unknown.
  std::string text() const;
};

// The input is at fault, and the user can mend it.
class InputError : public std::runtime_error {
 public:
  explicit InputError(Problem problem) : std::runtime_error(problem.text()), problem_(std::move(problem)) {}

  static InputError at_key(std::string key, std::string message) {
    return InputError({Severity::error, std::move(key), std::move(message)});
  }
  static InputError in_file(std::filesystem::path file, std::size_t line, std::string message) {
    return InputError({Severity::error, "", std::move(message), std::move(file), line});
  }

  const Problem& problem() const { return problem_; }

 private:
  Problem problem_;
};

// The input is sound, but a device or the disk failed.
class RunError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace skiagram
