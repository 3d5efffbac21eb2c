#include "ui/panels/dose_table_view.hpp"

#include <QHeaderView>

#include "engine/core/text.hpp"
#include "ui/support/text.hpp"

namespace skiagram::ui {
namespace {

void show_rows(QTreeWidgetItem* folder, const std::vector<DoseRow>& rows) {
  const auto count = static_cast<int>(rows.size());
  while (folder->childCount() > count) delete folder->child(count);
  for (int i = 0; i < count; ++i) {
    const DoseRow& row = rows[i];
    QTreeWidgetItem* item = i < folder->childCount() ? folder->child(i) : new QTreeWidgetItem(folder);
    const Estimate dose = row.dose_mgy();
    const QStringList cells{
        qt(row.name), qt(format_si(row.mass_g, "g")), qt(format_si(dose.mean / 1000, "Gy")),
        dose.mean > 0
            ? QString("%1 %").arg(100 * dose.relative_error(), 0, 'g', dose.relative_error() < 0.1 ? 2 : 3)
            : "–"};
    for (int column = 0; column < cells.size(); ++column) {
      item->setText(column, cells[column]);
      if (column > 0) item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }
  }
  folder->setHidden(rows.empty());
}

}  // namespace

DoseTableView::DoseTableView(Simulation& simulation) {
  setHeaderLabels({"", "Mass", "Dose/photon", "Error"});
  setAlternatingRowColors(true);
  setUniformRowHeights(true);
  setIndentation(12);
  header()->setStretchLastSection(false);
  header()->setDefaultAlignment(Qt::AlignRight);
  header()->setSectionResizeMode(0, QHeaderView::Stretch);
  for (const auto& [column, letters] : {std::pair{1, 11}, {2, 15}, {3, 12}})
    header()->resizeSection(column, letters * fontMetrics().averageCharWidth());
  auto* bodies = new QTreeWidgetItem(this, {"By body"});
  auto* materials = new QTreeWidgetItem(this, {"By material"});
  auto* note = new QTreeWidgetItem(this, {"No dose yet."});
  note->setFirstColumnSpanned(true);
  note->setFlags(Qt::NoItemFlags);
  expandAll();

  const auto refresh = [=, this, &simulation] {
    const auto& dose = simulation.dose();
    const DoseTable& table = shown_ = dose ? dose->table.value_or(DoseTable{}) : DoseTable{};
    show_rows(bodies, table.bodies);
    show_rows(materials, table.materials);
    note->setHidden(!table.bodies.empty());
    note->setText(
        0, dose && !dose->table ? "Off. Choose Dose in the project, and tick By material." : "No dose yet.");
  };
  refresh();
  connect(&simulation, &Simulation::dose_changed, this, refresh);
}

Table DoseTableView::table() const {
  Table rows{{"kind", "name", "mass_g", "dose_mgy_per_photon", "error_mgy_per_photon"}};
  for (const auto& [kind, list] : {std::pair{"body", &shown_.bodies}, {"material", &shown_.materials}}) {
    for (const DoseRow& row : *list)
      rows.push_back({kind, row.name, row.mass_g, row.dose_mgy().mean, row.dose_mgy().error});
  }
  return rows;
}

}  // namespace skiagram::ui
