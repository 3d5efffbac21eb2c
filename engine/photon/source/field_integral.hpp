#pragma once

#include "engine/photon/source/emitter.hpp"
#include "engine/photon/view_geometry.hpp"

namespace skiagram {

// An emitter's tables, integrated over the solid angle of a field.
struct FieldIntegral {
  double brightness = 0;
  double kerma = 0;       // times the area that it covers on a plane square to the central ray
  double kept_share = 0;  // of the directions that the sampler tries, roughly
};

FieldIntegral integrate_field(const ViewGeometry& view, const Emitter& emitter);

}  // namespace skiagram
