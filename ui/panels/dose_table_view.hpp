#pragma once

#include <QTreeWidget>

#include "ui/model/simulation.hpp"
#include "ui/plots/plot.hpp"

namespace skiagram::ui {

// Dose by body and by material, the meters, and the exposure that they are for.
class DoseTableView : public QTreeWidget, public Tabular {
 public:
  explicit DoseTableView(Simulation& simulation);

  Table table() const override;

 private:
  const Simulation* simulation_;
};

}  // namespace skiagram::ui
