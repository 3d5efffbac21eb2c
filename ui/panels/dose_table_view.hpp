#pragma once

#include <QTreeWidget>

#include "ui/model/simulation.hpp"

namespace skiagram::ui {

// Dose per source photon, by body and by material.
class DoseTableView : public QTreeWidget {
 public:
  explicit DoseTableView(Simulation& simulation);
};

}  // namespace skiagram::ui
