#include "ui/slices/voxel_actions.hpp"

#include <QCoreApplication>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QInputDialog>
#include <QLabel>

#include "engine/project/builtin_phantom.hpp"
#include "ui/panels/field_editor.hpp"
#include "ui/support/long_task.hpp"
#include "ui/support/text.hpp"

namespace skiagram::ui {
namespace {

void take(Body& body, VoxelVolume volume) {
  body.volume = std::make_shared<VoxelVolume>(std::move(volume));
  body.file.clear();
}

// From one label a region to one a material.
Body body_of(VoxelVolume volume, const Scene& scene) {
  Body body;
  body.name = "Voxels";
  body.shape = BodyShape::voxels;
  body.center_mm = to_array(scene.geometry->bounds().centre());
  for (VoxelVolume::Kind& kind : volume.palette) {
    const std::string& material = scene.inventory.regions[kind.label].material;
    kind.label =
        static_cast<std::uint32_t>(std::ranges::find(body.materials, material) - body.materials.begin());
    if (kind.label == body.materials.size()) body.materials.push_back(material);
    // So that the label follows its material, if the user changes that.
    if (kind.density == static_cast<float>(scene.inventory.densities.at(material))) kind.density = 0;
  }
  take(body, std::move(volume));
  return body;
}

}  // namespace

std::optional<std::size_t> VoxelActions::target() const {
  const std::vector<Body>& bodies = document_->project().bodies;
  const auto fits = [&](std::size_t i) { return bodies[i].shape == BodyShape::voxels && !bodies[i].hidden; };
  if (const auto selected = document_->selected_in("bodies"); selected && fits(*selected)) return selected;
  for (std::size_t i = bodies.size(); i-- > 0;) {
    if (fits(i)) return i;
  }
  return std::nullopt;
}

// A quick second stroke must land on the first one's result.
std::shared_ptr<const Scene> VoxelActions::current_scene() {
  while (simulation_->state() == RunState::preparing)
    QCoreApplication::processEvents(QEventLoop::ExcludeUserInputEvents | QEventLoop::WaitForMoreEvents);
  const auto& scene = simulation_->status().scene;
  if (scene && scene->project == document_->project()) return scene;
  show_failure(parent_, "The project has an error",
               "Voxels cannot be edited while the project has an error. See Problems.");
  return nullptr;
}

void VoxelActions::change(const QString& name, const std::function<void(const Piece&, Body&)>& work) {
  const std::optional<std::size_t> index = target();
  const std::shared_ptr<const Scene> scene = index ? current_scene() : nullptr;
  if (!index || !scene) return;
  const std::vector<std::uint32_t>& owners = scene->inventory.body_of_piece;
  const Piece& piece = scene->geometry->layout().pieces[std::ranges::find(owners, *index) - owners.begin()];
  Body body = scene->project.bodies[*index];
  if (run_long_task(parent_, name, [&](const Proceed&) { work(piece, body); })) {
    document_->edit(name, [&](Project& project) { project.bodies[*index] = body; });
  }
}

void VoxelActions::paint(const Slab& slab, const std::vector<Vec3>& path, double diameter_mm,
                         std::uint32_t label) {
  change("Paint", [&](const Piece& piece, Body& body) {
    take(body, painted(piece, slab, path, diameter_mm / 2, label));
  });
}

void VoxelActions::fill(const Slab& slab, Vec3 seed, std::uint32_t label) {
  change("Fill", [&](const Piece& piece, Body& body) { take(body, filled(piece, slab, seed, label)); });
}

void VoxelActions::crop(const Bounds& keep) {
  change("Crop", [&](const Piece& piece, Body& body) {
    if (std::optional<Cropped> part = cropped(piece, keep)) {
      body.center_mm = to_array(part->centre);
      take(body, std::move(part->volume));
    }
  });
}

void VoxelActions::threshold(std::uint32_t label) {
  QDialog dialog(parent_);
  dialog.setWindowTitle("Threshold");
  auto* form = new QFormLayout(&dialog);
  form->addRow(new QLabel("Give the current label to all voxels with a density"));
  const auto add_box = [&](const char* name, double value) {
    auto* box = new QDoubleSpinBox;
    box->setDecimals(3);
    box->setRange(0, 30);
    box->setSingleStep(0.05);
    box->setValue(value);
    form->addRow(name, box);
    return box;
  };
  const QDoubleSpinBox* low = add_box("From, g/cm³", 1.2);
  const QDoubleSpinBox* high = add_box("To, g/cm³", 30);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  form->addRow(buttons);
  QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
  if (dialog.exec() != QDialog::Accepted) return;
  change("Threshold", [from = low->value(), to = high->value(), label](const Piece& piece, Body& body) {
    take(body, thresholded(piece, from, to, label));
  });
}

void VoxelActions::add_label() {
  const std::optional<std::size_t> index = target();
  bool accepted = false;
  const QStringList names = material_names(document_->project());
  const QString name =
      QInputDialog::getItem(parent_, "New label", "Its material:", names,
                            static_cast<int>(names.indexOf("cortical bone")), true, &accepted);
  if (accepted && index)
    document_->edit("Add a label", [&](Project& project) {
      project.bodies[*index].materials.push_back(name.toStdString());
    });
}

void VoxelActions::voxelise_all() {
  const std::shared_ptr<const Scene> scene = current_scene();
  if (!scene || scene->geometry->layout().pieces.empty()) return;
  bool accepted = false;
  const double usual = QString::number(length(scene->geometry->bounds().size()) / 300, 'g', 1).toDouble();
  const double spacing = QInputDialog::getDouble(
      parent_, "Turn bodies into voxels",
      "All bodies that are not hidden become one volume.\nSize of a voxel, mm:", usual, 0.001, 1000, 3,
      &accepted);
  if (!accepted) return;
  std::optional<VoxelVolume> volume;
  run_long_task(
      parent_, "Making voxels",
      [&](const Proceed& proceed) { volume = voxelised(*scene->geometry, spacing, proceed); }, true);
  if (!volume) return;
  Body body = body_of(std::move(*volume), *scene);
  document_->edit("Turn bodies into voxels", [&](Project& project) {
    for (const Body& old : scene->project.bodies) {
      for (const Material& implied : materials_of(old)) {
        if (std::ranges::count(project.materials, implied.name, &Material::name) == 0)
          project.materials.push_back(implied);
      }
    }
    std::erase_if(project.bodies, [](const Body& old) { return !old.hidden; });
    while (std::ranges::count(project.bodies, body.name, &Body::name) > 0) body.name += "+";
    project.bodies.insert(project.bodies.begin(), body);
    project.dose.volume.clear();
  });
  document_->select("bodies", 0);
}

}  // namespace skiagram::ui
