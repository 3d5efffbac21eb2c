#pragma once

#include <QTreeWidget>

#include "ui/model/simulation.hpp"
#include "ui/plots/plot.hpp"

namespace skiagram::ui {

// Dose per source photon, by body and by material.
class DoseTableView : public QTreeWidget, public Tabular {
 public:
  explicit DoseTableView(Simulation& simulation);

  Table table() const override;

 private:
  DoseTable shown_;
};

}  // namespace skiagram::ui
