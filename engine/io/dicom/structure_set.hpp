#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/image/contours.hpp"

namespace skiagram::dicom {

// The closed contours of an RTSTRUCT. `frame_of_reference` is the CT's, or empty if that is not known. Throws
// InputError.
std::vector<Structure> read_structures(const std::filesystem::path& file,
                                       const std::string& frame_of_reference);

}  // namespace skiagram::dicom
