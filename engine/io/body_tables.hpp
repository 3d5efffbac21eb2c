#pragma once

#include <filesystem>
#include <vector>

#include "engine/project/loaded_body.hpp"

// The CSV files that go with a volume. Each throws InputError.
namespace skiagram {

// By label. The columns are label and any of name, material and density.
std::vector<Label> read_label_table(const std::filesystem::path& file);

// A curve, from the columns hu and density and, if there is one, material: each from its row's CT number up.
Calibration read_calibration(const std::filesystem::path& file);

// With its file read and its materials listed.
Calibration calibration_of(const Project& project);

// What the body's files, its table and its own lists say of each label, the later overriding the earlier.
std::vector<Label> labels_of(const Body& body, const LoadedBody& loaded);

}  // namespace skiagram
