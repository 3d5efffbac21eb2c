#pragma once

#include <filesystem>

#include "engine/project/scan_plan.hpp"

// The CSV files that a scanner's settings may name; docs/scanners.md gives their columns.
namespace skiagram {

PoseList read_poses(const std::filesystem::path& file, Anode anode);

// Each returns the settings as if the file's table had been typed into them.
Scan with_currents_read(Scan scan);
Bowtie with_profile_read(Bowtie bowtie);

}  // namespace skiagram
