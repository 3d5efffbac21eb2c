#pragma once

#include <vector>

#include "engine/project/project.hpp"
#include "ui/model/snapshot.hpp"
#include "ui/scene/body_meshes.hpp"

namespace skiagram::ui {

using Props = std::vector<vtkSmartPointer<vtkProp3D>>;

// The source, the beam, its outline on the detector, the detector and the scan's path.
Props scanner_props(const Project& project, std::uint32_t view_number);

// Isodose surfaces of a smoothed copy of the dose, in world coordinates.
std::vector<Surface> isodose_surfaces(const DoseSnapshot& dose);

// As shares of the reference dose.
inline constexpr std::array<double, 3> kIsodoseShares{0.1, 0.25, 0.55};

}  // namespace skiagram::ui
