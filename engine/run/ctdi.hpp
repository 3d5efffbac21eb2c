#pragma once

#include "engine/photon/scene.hpp"

namespace skiagram {

// The project's tube, filters and field for one even rotation round the standard phantom, with pencil
// chambers in its holes. Its views are the scan's voltages, in the scan's proportions.
Project ctdi_project(const Project& project, const SourcePlan& source);

// Runs that project on the CPU, so that every machine scales a result alike. The figures are for one photon,
// and `volume_mgy` is left for with_pitch.
Ctdi measure_ctdi(const Project& rotation);

// Along the axis, at the isocentre.
double beam_width_mm(const Project& project);

// For one photon of the project's whole scan.
Ctdi with_pitch(Ctdi ctdi, const Project& project);

}  // namespace skiagram
