#pragma once

#include <QMenu>

#include "engine/io/study.hpp"

namespace skiagram::ui {

// An entry for each built-in scanner, with its sources as the tooltip.
void fill_preset_menu(QMenu* menu, const std::function<void(Study)>& choose);

// Keeps the project's bodies, meters and limits.
void take_scanner(Project& project, const Project& preset);

}  // namespace skiagram::ui
