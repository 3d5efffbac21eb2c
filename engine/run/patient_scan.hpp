#pragma once

#include "engine/project/loaded_body.hpp"

namespace skiagram {

// What a CT's tags say, with what follows from it. Empty for any other body.
Acquisition acquisition_of(const LoadedBody& loaded);

// Along the scan's axis, which is square to the body's slices, from its centre.
std::array<double, 2> extent_along_scan_mm(const Body& body, const LoadedBody& loaded);

// What the tags say of this stretch of that axis.
std::optional<double> tagged_ctdi_vol_mgy(const Body& body, const LoadedBody& loaded,
                                          std::array<double, 2> range_mm);

// The project with a helical scan of this stretch of one of its bodies. The scan's kV, collimation, pitch,
// CTDIvol and phantom must all be given. What else had to be assumed goes into the notes.
Project with_ct_scan(Project project, std::size_t body, const LoadedBody& loaded, const Acquisition& scan,
                     std::array<double, 2> range_mm);

}  // namespace skiagram
