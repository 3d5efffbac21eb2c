#pragma once

#include <filesystem>
#include <memory>

#include "engine/io/study.hpp"
#include "engine/run/result.hpp"

namespace skiagram {

// Reads a result file, a piece at a time. Every failure is an InputError.
class StoredResult {
 public:
  explicit StoredResult(std::filesystem::path file);

  const std::filesystem::path& file() const { return file_; }

  Study study() const;
  Progress progress() const;
  double relative_error() const;

  // `classes` is one of kImageChannels, and `slot` counts the views in the file.
  std::vector<float> image(std::uint32_t slot, ClassSet classes, ImageQuantity quantity) const;

  // Without the progress.
  Outcome outcome() const;

  // The copy refers to the same input files from its new place.
  void save_copy(const Project& project, const std::filesystem::path& target) const;

 private:
  template <class Read>
  auto reading(Read read) const;

  std::filesystem::path file_;
};

}  // namespace skiagram
