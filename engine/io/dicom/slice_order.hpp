#pragma once

#include "engine/io/dicom/series.hpp"

namespace skiagram::dicom {

inline Vec3 normal_of(const Slice& slice) {
  return normalized(cross(slice.layout.column_step, slice.layout.row_step));
}

// Along their normal. Each has its position. Throws an InputError that names the file if one is damaged,
// foreign or repeated, or if one is missing beside it.
std::vector<Slice> ordered_slices(const Series& series);

}  // namespace skiagram::dicom
