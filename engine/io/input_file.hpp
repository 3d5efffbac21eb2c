#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

struct gzFile_s;

namespace skiagram {

// A file that is read from start to end, and unpacked if it is gzipped. Every failure is an InputError.
class InputFile {
 public:
  explicit InputFile(std::filesystem::path path);

  // Fills `target` unless the file ends first, and returns the number of bytes read.
  std::size_t read(std::span<char> target);

 private:
  std::filesystem::path path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
};

// Without its byte-order mark, if it has one.
std::string read_text(const std::filesystem::path& path, std::size_t most_bytes);

// Differs once a file has been changed.
struct FileStamp {
  explicit FileStamp(const std::filesystem::path& file);
  auto operator<=>(const FileStamp&) const = default;

  std::filesystem::path path;
  std::filesystem::file_time_type modified;
  std::uintmax_t bytes;
};

}  // namespace skiagram
