#pragma once

#include "ui/model/simulation.hpp"
#include "ui/plots/plot.hpp"

namespace skiagram::ui {

Plot* make_histogram_plot(Simulation& simulation);

// The skin from behind, the sides and the front.
QWidget* make_skin_view(Simulation& simulation);

}  // namespace skiagram::ui
