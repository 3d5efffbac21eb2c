#pragma once

#include "ui/model/measurements.hpp"
#include "ui/model/simulation.hpp"
#include "ui/plots/plot.hpp"

// Plots that follow the simulation.
namespace skiagram::ui {

Plot* make_spectrum_plot(Document& document, Simulation& simulation);
Plot* make_convergence_plot(Simulation& simulation);
Plot* make_profile_plot(Simulation& simulation, Measurements& measurements);

// Mean, deviation and contrast-to-noise of the regions drawn on the image.
QWidget* make_region_table(Simulation& simulation, Measurements& measurements);

}  // namespace skiagram::ui
