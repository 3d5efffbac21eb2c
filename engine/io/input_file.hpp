#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>

struct gzFile_s;

namespace skiagram {

// Is told, after each megabyte or so, what share of a file has been read. It may throw to stop the reading.
using ReadWatcher = std::function<void(const std::filesystem::path& file, double share)>;

// A file that is read from start to end, and unpacked if it is gzipped. Every failure is an InputError.
class InputFile {
 public:
  explicit InputFile(std::filesystem::path path, ReadWatcher watcher = {});

  // Fills `target` unless the file ends first, and returns the number of bytes read.
  std::size_t read(std::span<char> target);
  void skip(std::uint64_t bytes);

 private:
  void report_progress(std::size_t new_bytes);

  std::filesystem::path path_;
  ReadWatcher watcher_;
  std::size_t unreported_bytes_ = 0;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
};

// Calls work(0) to work(count - 1) on all threads, and tells the watcher of `file` how far it is.
void for_each_watched(const std::filesystem::path& file, std::size_t count, const ReadWatcher& watcher,
                      const std::function<void(std::size_t)>& work);

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

std::string read_bytes(const std::filesystem::path& path, std::size_t most_bytes,
                       const ReadWatcher& watcher = {});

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
