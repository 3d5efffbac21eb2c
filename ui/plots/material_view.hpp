#pragma once

#include <QLabel>
#include <QPushButton>

#include "engine/run/material_catalog.hpp"
#include "ui/model/simulation.hpp"
#include "ui/plots/plot.hpp"
#include "ui/support/latest_job.hpp"

namespace skiagram::ui {

// Attenuation by process, and the CT number, of the selected material or of the selected body's.
class MaterialView : public QWidget, public Tabular {
 public:
  MaterialView(Document& document, Simulation& simulation);

  Table table() const override { return plot_->table(); }

 private:
  void refresh();
  void keep_selected();

  Document* document_;
  Simulation* simulation_;
  QLabel* summary_;
  QPushButton* keep_ = new QPushButton("Keep in My Library");
  Plot* plot_ = new Plot;
  std::optional<std::tuple<std::vector<Material>, std::string, double, double>> shown_;
  MaterialCatalog catalog_;
  LatestJob job_;
};

// Lets the user search the libraries or type a formula, and adds the choice to the project.
void choose_material_to_add(Document& document, QWidget* parent);

}  // namespace skiagram::ui
