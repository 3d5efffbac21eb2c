#pragma once

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcsequen.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/vec3.hpp"

namespace skiagram::dicom {

// Also silences DCMTK's log, which would print patients' values. Throws RunError.
void require_dictionary();

// Leaves large values on the disk until they are asked for. False if the file is damaged or cut short; what
// came before the damage is kept.
bool load(DcmFileFormat& parsed, const std::filesystem::path& file);

// The same, but it throws an InputError.
void require_loaded(DcmFileFormat& parsed, const std::filesystem::path& file);

std::vector<DcmItem*> items_of(DcmItem& parent, const DcmTagKey& sequence);

// Looks for a tag in each of some items in turn: those of a frame, those that the frames share, the file's.
class Tags {
 public:
  explicit Tags(std::vector<DcmItem*> items) : items_(std::move(items)) {}
  explicit Tags(DcmItem& item) : items_{&item} {}

  // Empty if no item has the tag.
  std::string text(const DcmTagKey& tag) const;
  std::vector<double> numbers(const DcmTagKey& tag) const;
  std::optional<double> number(const DcmTagKey& tag) const;
  std::optional<double> positive(const DcmTagKey& tag) const;

 private:
  std::vector<DcmItem*> items_;
};

}  // namespace skiagram::dicom
