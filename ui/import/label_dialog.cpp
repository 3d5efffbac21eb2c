#include "ui/import/label_dialog.hpp"

#include <QCompleter>
#include <QFileDialog>
#include <QHeaderView>
#include <QLineEdit>
#include <QStyledItemDelegate>
#include <QTableWidget>

#include "engine/core/errors.hpp"
#include "engine/io/body_tables.hpp"
#include "ui/panels/field_editor.hpp"
#include "ui/support/form_dialog.hpp"
#include "ui/support/long_task.hpp"
#include "ui/support/text.hpp"

namespace skiagram::ui {
namespace {

enum Column : std::uint8_t { kLabel, kVolume, kOrgan, kMaterial, kDensity, kColumns };

class MaterialDelegate final : public QStyledItemDelegate {
 public:
  MaterialDelegate(QStringList names, QObject* parent)
      : QStyledItemDelegate(parent), names_(std::move(names)) {}

  QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& /*option*/,
                        const QModelIndex& /*index*/) const override {
    auto* line = new QLineEdit(parent);
    line->setCompleter(new QCompleter(names_, line));
    line->completer()->setCaseSensitivity(Qt::CaseInsensitive);
    line->completer()->setFilterMode(Qt::MatchContains);
    return line;
  }

 private:
  QStringList names_;
};

void fill(QTableWidget& table, const Body& body, const LoadedBody& loaded) {
  std::map<std::uint32_t, double> cm3;
  for (const VoxelVolume::Kind& kind : loaded.volume->palette)
    cm3[kind.label] +=
        static_cast<double>(kind.voxels) * product(loaded.volume->spacing_mm) / units::kMm3PerCm3;
  const std::map<std::uint32_t, Label> labels = listed_labels(body, loaded);
  const std::uint32_t first =
      body.shape == BodyShape::voxels && body.voxel_format() == VoxelFormat::mcgpu ? 1 : 0;
  const QSignalBlocker quiet(table);
  table.setRowCount(static_cast<int>(labels.size()));
  for (int row = 0; const auto& [number, label] : labels) {
    const QStringList cells{QString::number(number + first), QString::number(cm3[number], 'g', 5),
                            qt(label.name), qt(label.material),
                            label.density_g_cm3 > 0 ? QString::number(label.density_g_cm3) : ""};
    for (int column = 0; column < kColumns; ++column) {
      auto* item = new QTableWidgetItem(cells[column]);
      item->setData(Qt::UserRole, number);
      if (column < kOrgan) item->setFlags(Qt::ItemIsEnabled);
      table.setItem(row, column, item);
    }
    ++row;
  }
}

template <class T>
void set_entry(std::vector<T>& list, std::uint32_t number, const T& value) {
  list.resize(std::max<std::size_t>(list.size(), number + 1));
  list[number] = value;
  while (!list.empty() && list.back() == T{}) list.pop_back();
}

}  // namespace

std::map<std::uint32_t, Label> listed_labels(const Body& body, const LoadedBody& loaded) {
  std::map<std::uint32_t, Label> listed;
  for (const VoxelVolume::Kind& kind : loaded.volume->palette) {
    if (kind.voxels > 0) listed.try_emplace(kind.label);
  }
  try {
    for (std::uint32_t number = 0; const Label& label : labels_of(body, loaded)) {
      if (!label.name.empty() || !label.material.empty() || label.density_g_cm3 > 0) listed[number] = label;
      ++number;
    }
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): Problems shows it.
  }
  return listed;
}

void set_label(Body& body, std::uint32_t number, const Label& label) {
  set_entry(body.organs, number, label.name);
  set_entry(body.materials, number, label.material);
  set_entry(body.densities_g_cm3, number, label.density_g_cm3);
}

bool ask_about_labels(QWidget* parent, const LoadedBody& loaded, const Project& project, Body& body) {
  const bool is_ct = body.shape == BodyShape::ct;
  FormDialog dialog(
      parent, "Labels",
      is_ct ? "Each organ gets its own dose. A material, as for an implant, overrides the CT numbers."
            : "Every label needs a material. One with an organ's name gets its own dose.");
  auto* table = new QTableWidget(0, kColumns);
  table->setHorizontalHeaderLabels({"Label", "Volume, cm³", "Organ", "Material", "Density, g/cm³"});
  table->verticalHeader()->hide();
  for (const int column : {kOrgan, kMaterial})
    table->horizontalHeader()->setSectionResizeMode(column, QHeaderView::Stretch);
  table->setItemDelegateForColumn(kMaterial, new MaterialDelegate(material_names(project), table));
  table->setEditTriggers(QAbstractItemView::AllEditTriggers);
  table->setMinimumSize(90 * dialog.fontMetrics().averageCharWidth(), 22 * dialog.fontMetrics().height());
  dialog.form->addRow(table);
  fill(*table, body, loaded);

  QObject::connect(table, &QTableWidget::cellChanged, &dialog, [&](int row) {
    // The project takes over a table's rows, since an emptied cell could not override them.
    if (!body.label_table.empty()) {
      for (const auto& [number, label] : listed_labels(body, loaded)) set_label(body, number, label);
      body.label_table.clear();
    }
    const auto text = [&](int column) { return table->item(row, column)->text().trimmed(); };
    const double density = std::clamp(text(kDensity).replace(',', '.').toDouble(), 0.0, 30.0);
    set_label(body, table->item(row, kLabel)->data(Qt::UserRole).toUInt(),
              {text(kOrgan).toStdString(), text(kMaterial).toStdString(), density});
    const QSignalBlocker quiet(table);
    table->item(row, kDensity)->setText(density > 0 ? QString::number(density) : "");
  });
  QObject::connect(dialog.buttons->addButton("From a CSV Table…", QDialogButtonBox::ActionRole),
                   &QPushButton::clicked, &dialog, [&] {
                     const std::filesystem::path file = to_path(QFileDialog::getOpenFileName(
                         &dialog, "Table of labels", qt(body.file.parent_path().string()),
                         "Tables (*.csv *.tsv *.txt);;All files (*)"));
                     if (file.empty() || !run_long_task(&dialog, "Reading the table",
                                                        [&](const Proceed&) { read_label_table(file); }))
                       return;
                     body.label_table = file;
                     body.organs = body.materials = {};
                     body.densities_g_cm3 = {};
                     fill(*table, body, loaded);
                   });
  return dialog.ask();
}

}  // namespace skiagram::ui
