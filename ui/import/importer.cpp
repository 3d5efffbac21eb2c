#include "ui/import/importer.hpp"

#include <QComboBox>
#include <QListWidget>

#include "engine/io/dicom/series.hpp"
#include "engine/io/mesh/mesh_reader.hpp"
#include "engine/io/scanner_tables.hpp"
#include "engine/io/volume/image_reader.hpp"
#include "engine/project/file_kind.hpp"
#include "engine/run/imported_project.hpp"
#include "ui/import/label_dialog.hpp"
#include "ui/import/mesh_dialogs.hpp"
#include "ui/import/raw_dialog.hpp"
#include "ui/import/scan_dialog.hpp"
#include "ui/model/edits.hpp"
#include "ui/support/form_dialog.hpp"
#include "ui/support/long_task.hpp"
#include "ui/support/text.hpp"
#include "ui/window/gallery.hpp"
#include "ui/window/presets.hpp"

namespace skiagram::ui {
namespace fs = std::filesystem;
namespace {

struct Cancelled : std::exception {};

// The row that was chosen.
std::optional<int> choose_among(QWidget* parent, const QString& title, const QString& question,
                                const QStringList& choices, int first) {
  FormDialog dialog(parent, title, question);
  auto* list = new QListWidget;
  list->addItems(choices);
  list->setCurrentRow(first);
  list->setFixedHeight(list->sizeHintForRow(0) * std::min(list->count() + 1, 14));
  dialog.form->addRow(list);
  QObject::connect(list, &QListWidget::itemDoubleClicked, &dialog, &QDialog::accept);
  return dialog.ask() ? std::optional(list->currentRow()) : std::nullopt;
}

std::pair<double, double> range_of(const VoxelVolume& ct) {
  std::pair<double, double> range{INFINITY, -INFINITY};
  for (const VoxelVolume::Kind& kind : ct.palette) {
    if (kind.voxels > 0)
      range = {std::min<double>(range.first, kind.ct_number), std::max<double>(range.second, kind.ct_number)};
  }
  return range;
}

// A start for the user's own, from air to bone.
Calibration curve_over(const VoxelVolume& grey) {
  const auto [low, high] = range_of(grey);
  return {CalibrationKind::curve, {low, high > low ? high : low + 1}, {0.00121, 2}};
}

}  // namespace

bool Importer::read_with_progress(const std::function<void(const ReadWatcher&)>& work) {
  bool is_done = false;
  run_long_task(
      window_, "Reading",
      [&](const Proceed& proceed) {
        try {
          work([&](const fs::path&, double share) {
            if (!proceed(share)) throw Cancelled();
          });
          is_done = true;
        } catch (const Cancelled&) {
          is_done = false;
        }
      },
      true);
  return is_done;
}

std::shared_ptr<const LoadedBody> Importer::load(const Body& body) {
  std::shared_ptr<const LoadedBody> loaded;
  read_with_progress([&, files = simulation_->body_files()](const ReadWatcher& watcher) {
    loaded = files->load(body, watcher);
  });
  simulation_->hold(loaded);
  return loaded;
}

bool Importer::choose_series(Body& body) {
  std::vector<dicom::Series> all;
  std::string wanted;
  const bool is_read = read_with_progress([&](const ReadWatcher& watcher) {
    all = dicom::find_series(body.file, watcher);
    // One slice stands for its series.
    if (fs::is_directory(body.file) || all[0].slices.size() != 1) return;
    wanted = all[0].uid;
    body.file = body.file.parent_path();
    all = dicom::find_series(body.file, watcher);
  });
  if (!is_read) return false;
  if (all.size() == 1 && all[0].modality == "RTSTRUCT" && ct_body()) {
    add_organs(all[0].first_file);
    return false;
  }
  std::vector<const dicom::Series*> choices;
  QStringList names;
  for (const dicom::Series& series : all) {
    if (wanted.empty() ? !series.is_ct() : series.uid != wanted) continue;
    choices.push_back(&series);
    names << "Series " + qt(series.summary());
  }
  // With no CT among them, loading says what they are.
  if (choices.empty()) return true;
  const auto largest = std::ranges::max_element(
      choices, {}, [](const dicom::Series* series) { return series->slices.size(); });
  const std::optional<int> row =
      choices.size() == 1 ? 0
                          : choose_among(window_, "Several series",
                                         "The folder holds several CT series. Which is the patient?", names,
                                         static_cast<int>(largest - choices.begin()));
  if (!row) return false;
  body.series = dicom::name_among(all, *choices[*row]);

  const auto is_its_structure_set = [&](const dicom::Series& series) {
    return series.modality == "RTSTRUCT" && series.frame_of_reference == choices[*row]->frame_of_reference;
  };
  const auto structures = std::ranges::find_if(all, is_its_structure_set);
  if (std::ranges::count_if(all, is_its_structure_set) != 1) return true;
  const std::optional<int> answer =
      choose_among(window_, "Organs", "The folder also holds this CT's structure set.",
                   {"Use its structures as organs", "Leave it out"}, 0);
  if (answer == 0) body.labels_file = structures->first_file;
  return answer.has_value();
}

bool Importer::ask_for_spacing(Body& body) {
  Vec3 stated;
  if (!read_with_progress([&](const ReadWatcher&) { stated = tiff_spacing_mm(body.file); })) return false;
  if (product(stated) > 0) return true;
  FormDialog dialog(window_, "TIFF stack", "The file does not say how large its voxels are.");
  std::array<QDoubleSpinBox*, 3> boxes{};
  for (int axis = 0; const char* name : {"Between columns, mm", "Between rows, mm", "Between slices, mm"}) {
    boxes.at(axis) = dialog.add_number(name, stated[axis] > 0 ? stated[axis] : 1, 1e-4, 1e5, 4);
    ++axis;
  }
  if (!dialog.ask()) return false;
  std::ranges::transform(boxes, body.spacing_mm.begin(), &QDoubleSpinBox::value);
  return true;
}

std::optional<Importer::Imported> Importer::read_mesh_body(Body body) {
  std::shared_ptr<const LoadedBody> loaded;
  std::shared_ptr<const Mesh> open;
  QString fault;
  read_with_progress([&, files = simulation_->body_files()](const ReadWatcher& watcher) {
    try {
      loaded = files->load(body, watcher);
    } catch (const OpenMesh& error) {
      std::tie(open, fault) = std::pair{error.mesh, QString(error.what())};
    }
  });
  if (open) show_mesh_fault(window_, *open, fault);
  if (!loaded || !ask_about_mesh(window_, *loaded->mesh, document_->project(), body)) return std::nullopt;
  simulation_->hold(loaded);
  return Imported{std::move(body), loaded};
}

std::optional<Importer::Imported> Importer::ask_what_it_holds(Imported volume) {
  const auto [low, high] = range_of(*volume.loaded->volume);
  if (volume.loaded->acquisition || low < -200) return volume;
  const bool has_labels = may_be_labels(*volume.loaded);
  const bool has_organs = has_labels && ct_body() && is_image(kind_of(volume.body.file));
  QStringList choices{"Grey values, to be turned into density by a curve", "CT numbers, in HU"};
  if (has_labels) choices.prepend("Labels, each of one material");
  if (has_organs) choices.prepend("The organs of the CT that is open");
  const auto kinds =
      std::ranges::count_if(volume.loaded->volume->palette, [](const auto& kind) { return kind.voxels > 0; });
  const std::optional<int> row = choose_among(
      window_, "What does it hold?",
      QString("The volume has %L1 different values, from %2 to %3.").arg(kinds).arg(low).arg(high), choices,
      kinds > 200 ? static_cast<int>(choices.size()) - 2 : 0);
  if (!row) return std::nullopt;
  volume.is_grey = *row == choices.size() - 2;
  if (*row >= choices.size() - 2) return volume;
  if (has_organs && *row == 0) {
    add_organs(volume.body.file);
    return std::nullopt;
  }
  Body body = as_labels(volume.body, *volume.loaded);
  return Imported{body, load(body)};
}

std::optional<Importer::Imported> Importer::read(const fs::path& file) {
  Body body = body_for(file);
  const FileKind kind = kind_of(file);
  if (kind == FileKind::mesh) return read_mesh_body(std::move(body));
  if (kind == FileKind::dicom && !choose_series(body)) return std::nullopt;
  if (kind == FileKind::tiff && !ask_for_spacing(body)) return std::nullopt;
  if (body.shape == BodyShape::ct && !is_image(kind) && !ask_raw_layout(window_, body)) return std::nullopt;
  std::optional<Imported> imported = Imported{body, load(body)};
  if (imported->loaded && body.shape == BodyShape::ct) imported = ask_what_it_holds(*imported);
  if (!imported || !imported->loaded) return std::nullopt;
  if (imported->body.shape == BodyShape::voxels &&
      !ask_about_labels(window_, *imported->loaded, document_->project(), imported->body))
    return std::nullopt;
  return imported;
}

void Importer::open(const fs::path& file, const std::function<bool()>& may_discard) {
  const std::optional<Imported> imported = read(file);
  if (!imported || !may_discard()) return;
  Project project = radiograph_of(imported->body, *imported->loaded);
  if (imported->is_grey) project.calibration = curve_over(*imported->loaded->volume);
  document_->load({.project = std::move(project)});
  document_->select(imported->is_grey ? "calibration" : "bodies[0]");
}

void Importer::add_to_project(const fs::path& file) {
  const std::optional<Imported> imported = read(file);
  if (!imported) return;
  const bool needs_curve = imported->is_grey && !ct_body();
  add_body(*document_, placed_among(imported->body, *imported->loaded, simulation_->status().scene.get()));
  if (needs_curve)
    document_->edit("Start a curve",
                    [&](Project& project) { project.calibration = curve_over(*imported->loaded->volume); });
}

std::optional<std::size_t> Importer::ct_body() const {
  return document_->chosen_body([](const Body& body) { return body.shape == BodyShape::ct; });
}

std::optional<std::size_t> Importer::scannable_body() const {
  return document_->chosen_body(
      [](const Body& body) { return body.has_file() && body.shape != BodyShape::mesh; });
}

void Importer::add_organs(const fs::path& file) {
  const std::optional<std::size_t> number = ct_body();
  if (!number || file.empty()) return;
  Body body = document_->project().bodies[*number];
  body.labels_file = file;
  body.volume.reset();
  body.organs = body.materials = {};
  body.densities_g_cm3 = {};
  const auto loaded = load(body);
  if (!loaded || (loaded->labels.empty() && !ask_about_labels(window_, *loaded, document_->project(), body)))
    return;
  document_->edit("Add organs", [&](Project& project) { project.bodies[*number] = body; });
}

void Importer::edit_labels(std::size_t number) {
  Body body = document_->project().bodies[number];
  if (const auto loaded = load(body);
      loaded && ask_about_labels(window_, *loaded, document_->project(), body))
    document_->edit("Change labels", [&](Project& project) { project.bodies[number] = body; });
}

void Importer::set_up_ct_scan() {
  const std::optional<std::size_t> number = scannable_body();
  const auto loaded = number ? load(document_->project().bodies[*number]) : nullptr;
  if (!number || !loaded) return;
  const std::optional<Project> scanned = ask_for_ct_scan(window_, document_->project(), *number, *loaded);
  if (!scanned) return;
  document_->edit("Set up a CT scan", [&](Project& project) { project = *scanned; });
  simulation_->run();
}

void Importer::set_up_skin_dose(const fs::path& events) {
  Project model;
  const bool is_read = read_with_progress([&](const ReadWatcher&) {
    model = open_example("skin_dose").project;
    const PoseList poses = read_poses(events, model.source.anode);
    if (poses.events.empty())
      throw InputError::in_file(
          events, 0, "The list has no air kerma. Add a column air_kerma_mgy; docs/dose.md lists the others.");
    model.run.histories =
        std::max<std::int64_t>(model.run.histories * 12 / std::ssize(poses.events), 100'000);
  });
  if (!is_read) return;
  document_->edit("Set up skin dose", [&](Project& project) {
    take_scanner(project, model);
    project.scan.poses_file = events;
    project.run = model.run;
    project.dose.skin = true;
    project.dose.spacing_mm = 2;
    if (project.dose.grid == DoseGridKind::none) project.dose.grid = DoseGridKind::regular;
  });
  document_->select("scan");
}

}  // namespace skiagram::ui
