#pragma once

#include <QWidget>

#include "engine/project/loaded_body.hpp"

namespace skiagram::ui {

// Those that some voxel has, or that have a name or a material. A table that cannot be read counts as empty.
std::map<std::uint32_t, Label> listed_labels(const Body& body, const LoadedBody& loaded);

// Writes one label into the body's own lists.
void set_label(Body& body, std::uint32_t number, const Label& label);

// A row for each label, with its organ, material and density. False if cancelled.
bool ask_about_labels(QWidget* parent, const LoadedBody& loaded, const Project& project, Body& body);

}  // namespace skiagram::ui
