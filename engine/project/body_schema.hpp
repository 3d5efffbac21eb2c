#pragma once

#include "engine/project/field.hpp"
#include "engine/project/project.hpp"

namespace skiagram {

Section describe(Body& body, int index);
Section describe(Calibration& calibration);

}  // namespace skiagram
