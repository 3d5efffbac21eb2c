#pragma once

#include "engine/project/findings.hpp"
#include "engine/project/project.hpp"

namespace skiagram {

// The scanner's settings that are each in range, but make no sense together.
void check_scanner(const Project& project, Findings& findings);

// Empty if the tube model covers this voltage.
std::string voltage_fault(Anode anode, double kv);

}  // namespace skiagram
