#pragma once

#include "engine/image/image.hpp"
#include "engine/io/dicom/series.hpp"

namespace skiagram::dicom {

struct Ct {
  Image image;  // whole CT numbers on a square grid, with padding as air
  Acquisition acquisition;
  std::size_t slices = 0;
  std::string series;  // as name_among gives it
  std::string frame_of_reference;
  std::vector<std::string> notes;  // on what was done to it
  std::vector<std::string> doubts;
};

// The series that choose_series picks. Throws InputError.
Ct read_ct(const std::vector<Series>& all, const std::string& wanted, const std::filesystem::path& path,
           const ReadWatcher& watcher = {});

}  // namespace skiagram::dicom
