#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/vec3.hpp"
#include "engine/io/input_file.hpp"
#include "engine/project/acquisition.hpp"

// What a folder of DICOM files holds, by their headers. Nothing here keeps a patient's name, ID or birth
// date.
namespace skiagram::dicom {

inline constexpr std::size_t kMostFiles = 200'000;

// What must be the same in all slices of a volume.
struct SliceLayout {
  std::uint32_t columns = 0;
  std::uint32_t rows = 0;
  Vec3 column_step;  // in mm; zero if the file does not say
  Vec3 row_step;
};

// How stored values become CT numbers.
struct PixelCoding {
  std::uint32_t bits_allocated = 0;
  std::uint32_t bits_stored = 0;
  bool is_signed = false;
  double slope = 1;
  double intercept = 0;
  double first_padding = 1;  // none unless it is at most the last
  double last_padding = 0;
};

struct Slice {
  std::filesystem::path file;
  std::uint32_t frame = 0;
  std::uint32_t frames = 1;  // of its file
  SliceLayout layout;
  PixelCoding coding;
  std::optional<Vec3> position;  // of the first pixel's centre
  double thickness_mm = 0;
  std::optional<double> instance;
  std::optional<double> current_ma;
  std::optional<double> ctdi_vol_mgy;
};

struct Series {
  std::string uid;
  std::string number;
  std::string description;
  std::string modality;
  std::string frame_of_reference;
  std::string value_unit;  // empty or "HU" for CT numbers
  std::filesystem::path first_file;
  std::vector<Slice> slices;  // without localizers
  std::vector<std::filesystem::path> damaged;
  Acquisition acquisition;  // without what varies by slice

  bool is_ct() const { return modality == "CT" && (!slices.empty() || !damaged.empty()); }

  // Such as `201 "BRAIN 5MM", 28 slices`.
  std::string summary() const;
};

// Of one file, or of all in a folder and below it, in the order of their numbers. Throws InputError.
std::vector<Series> find_series(const std::filesystem::path& path, const ReadWatcher& watcher = {});

// The one with this number or UID, or the only CT if `wanted` is empty. Throws InputError.
const Series& choose_series(const std::vector<Series>& all, const std::string& wanted,
                            const std::filesystem::path& path);

// Its number or, if that does not tell it from the others, its UID.
std::string name_among(const std::vector<Series>& all, const Series& series);

}  // namespace skiagram::dicom
