#pragma once

#include <QToolBar>

#include "ui/model/simulation.hpp"

namespace skiagram::ui {

// The boxes that choose the image and, for a counting sensor, its energy bin. They offer what the project
// has.
void add_image_choices(QToolBar* bar, Document& document, Simulation& simulation);

}  // namespace skiagram::ui
