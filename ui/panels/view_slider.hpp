#pragma once

#include <QToolBar>

#include "ui/model/simulation.hpp"

namespace skiagram::ui {

// Adds a slider that steps through a scan's views, and hides itself for a single one.
void add_view_slider(QToolBar* bar, Simulation& simulation);

}  // namespace skiagram::ui
