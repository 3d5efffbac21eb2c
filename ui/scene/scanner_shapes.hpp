#pragma once

#include "engine/photon/source/radiation.hpp"
#include "engine/project/project.hpp"
#include "ui/scene/vtk_support.hpp"

namespace skiagram::ui {

// The source with its filters, the beam, the detector with its grid, the scan's path and the meters. The
// bowtie takes its profile from `radiation`. It runs on the UI thread at every edit.
std::vector<Surface> scanner_surfaces(const Project& project, std::uint32_t view_number,
                                      const Radiation& radiation);

}  // namespace skiagram::ui
