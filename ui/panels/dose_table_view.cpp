#include "ui/panels/dose_table_view.hpp"

#include <QHeaderView>

#include "engine/analysis/exposure_report.hpp"
#include "engine/core/text.hpp"
#include "ui/support/text.hpp"

namespace skiagram::ui {
namespace {

struct Row {
  std::string name;
  double mass_g;  // 0 for none
  Estimate value;
  std::string unit;
  std::optional<double> covered;
  bool is_cut = false;
};

std::vector<Row> rows_of(const std::vector<DoseRow>& doses) {
  std::vector<Row> rows;
  rows.reserve(doses.size());
  for (const DoseRow& dose : doses)
    rows.push_back({dose.name, dose.mass_g, dose.dose_mgy(), "mGy", dose.covered, dose.is_cut});
  return rows;
}

struct Folder {
  const char* title;
  const char* kind;
};

constexpr std::array<Folder, 9> kFolders{{{"The patient", "patient"},
                                          {"Mean glandular dose", "glandular"},
                                          {"Events' doses at the skin's peak", "event"},
                                          {"Tissues of ICRP 103, for this sex only", "tissue"},
                                          {"Air kerma in meters", "meter"},
                                          {"Energy left in meters", "meter_energy"},
                                          {"By body and organ", "body"},
                                          {"By material", "material"},
                                          {"Exposure, all views", "exposure"}}};

std::array<std::vector<Row>, kFolders.size()> contents(const Simulation& simulation) {
  std::array<std::vector<Row>, kFolders.size()> all;
  const auto& dose = simulation.dose();
  if (!dose) return all;
  auto& [patient, glandular, events, tissues, kermas, energies, bodies, materials, exposure] = all;
  for (const Figure& figure : dose->patient)
    patient.push_back(
        {figure.label, 0, figure.value, figure.unit.substr(0, figure.unit.find(" per photon"))});
  if (const auto& skin = dose->skin) {
    for (const auto& [event, share] : skin->shares)
      events.push_back({event, 0, {share * skin->peak_mgy.mean}, "mGy"});
  }
  for (const MeterReading& meter : dose->meters) {
    kermas.push_back({meter.name, 0, meter.kerma_mgy, "mGy"});
    if (meter.energy_kev.mean > 0) energies.push_back({meter.name, 0, meter.energy_kev, "keV"});
  }
  if (const auto& table = dose->table) {
    if (table->glandular) glandular = rows_of({*table->glandular});
    for (const TissueDose& tissue : table->tissues.value_or(TissueDoses{}).tissues)
      tissues.push_back({tissue.name, 0, tissue.mgy, "mGy"});
    bodies = rows_of(table->bodies);
    materials = rows_of(table->materials);
  }
  for (const Figure& figure : dose->exposure)
    exposure.push_back({figure.label, 0, figure.value, figure.unit});
  return all;
}

QString value_text(const Row& row) {
  if (row.unit == "mGy" || row.unit == "mSv") return qt(format_si(row.value.mean / 1000, row.unit.substr(1)));
  if (row.unit.empty()) return qt(format_count(row.value.mean));
  return QString::number(row.value.mean, 'g', row.value.mean >= 1000 && row.value.mean < 1e5 ? 5 : 3) + " " +
         qt(row.unit).replace("Gy cm", "Gy·cm").replace("cm2", "cm²");
}

void show_rows(QTreeWidgetItem* folder, const std::vector<Row>& rows) {
  const auto count = static_cast<int>(rows.size());
  while (folder->childCount() > count) delete folder->child(count);
  for (int i = 0; i < count; ++i) {
    const Row& row = rows[i];
    QTreeWidgetItem* item = i < folder->childCount() ? folder->child(i) : new QTreeWidgetItem(folder);
    const double error = row.value.relative_error();
    const QStringList cells{qt(row.name) + (row.is_cut ? " (cut off)" : ""),
                            row.mass_g > 0 ? qt(format_si(row.mass_g, "g")) : "", value_text(row),
                            error > 0 ? QString("%1 %").arg(100 * error, 0, 'g', error < 0.1 ? 2 : 3) : "–",
                            row.covered ? QString("%1 %").arg(std::lround(100 * *row.covered)) : ""};
    item->setToolTip(
        0, as_plain_html(
               row.name +
               (row.is_cut ? " reaches the edge of the CT, so these figures are for its imaged part." : "")));
    for (int column = 0; column < cells.size(); ++column) {
      item->setText(column, cells[column]);
      if (column > 0) item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }
  }
  folder->setHidden(rows.empty());
}

}  // namespace

DoseTableView::DoseTableView(Simulation& simulation) : simulation_(&simulation) {
  setHeaderLabels({"", "Mass", "Dose", "Error", "Covered"});
  headerItem()->setToolTip(4, "The share of the mass that the primary beam reaches in some view");
  setAlternatingRowColors(true);
  setUniformRowHeights(true);
  setIndentation(12);
  header()->setStretchLastSection(false);
  header()->setDefaultAlignment(Qt::AlignRight);
  header()->setSectionResizeMode(0, QHeaderView::Stretch);
  for (const auto& [column, letters] : {std::pair{1, 10}, {2, 15}, {3, 10}, {4, 10}})
    header()->resizeSection(column, letters * fontMetrics().averageCharWidth());
  for (const Folder& folder : kFolders)
    (new QTreeWidgetItem(this, {folder.title}))->setFirstColumnSpanned(true);
  auto* note = new QTreeWidgetItem(this, {"No dose yet."});
  note->setFirstColumnSpanned(true);
  note->setFlags(Qt::NoItemFlags);
  expandAll();

  const auto refresh = [=, this, &simulation] {
    const auto& dose = simulation.dose();
    const auto all = contents(simulation);
    for (int folder = 0; const std::vector<Row>& rows : all) show_rows(topLevelItem(folder++), rows);
    if (dose) headerItem()->setText(2, dose->is_per_photon ? "Dose/photon" : "Dose");
    note->setHidden(dose && dose->table && !dose->table->bodies.empty());
    note->setText(
        0, dose && !dose->table ? "Off. Choose Dose in the project, and tick By material." : "No dose yet.");
  };
  refresh();
  connect(&simulation, &Simulation::dose_changed, this, refresh);
}

Table DoseTableView::table() const {
  const bool per_photon = simulation_->dose() && simulation_->dose()->is_per_photon;
  Table table{{"kind", "name", "mass_g", "value", "error", "unit", "covered_percent"}};
  for (std::size_t folder = 0; const std::vector<Row>& rows : contents(*simulation_)) {
    for (const auto& [name, mass_g, value, unit, covered, is_cut] : rows)
      table.push_back({kFolders.at(folder).kind, name, mass_g > 0 ? Cell{mass_g} : Cell{""}, value.mean,
                       value.error, per_photon && unit != "mm" ? unit + " per photon" : unit,
                       covered ? Cell{100 * *covered} : Cell{""}});
    ++folder;
  }
  return table;
}

}  // namespace skiagram::ui
