#include "ui/import/mesh_dialogs.hpp"

#include <QComboBox>
#include <QPainter>

#include "engine/project/body_schema.hpp"
#include "ui/panels/field_editor.hpp"
#include "ui/support/form_dialog.hpp"
#include "ui/support/text.hpp"

namespace skiagram::ui {
namespace {

constexpr int kSide = 220;
constexpr std::size_t kMostDrawn = 30'000;

QPixmap three_views(const Mesh& mesh) {
  QPixmap picture(3 * kSide, kSide);
  picture.fill(kCanvas);
  QPainter painter(&picture);
  painter.setRenderHint(QPainter::Antialiasing);
  const Frame cube = mesh.cube_to_file();
  const double scale = 0.44 * kSide / std::max({cube.x.x, cube.y.y, cube.z.z});
  for (int place = 0; const auto& [right, up] : {std::pair{0, 1}, {0, 2}, {1, 2}}) {
    const QPointF centre(kSide * (place++ + 0.5), kSide / 2.0);
    const auto on_page = [&](Vec3f corner) {
      return centre +
             QPointF(cube.vector(corner.as<double>())[right], -cube.vector(corner.as<double>())[up]) * scale;
    };
    painter.setPen(QPen(QColor(170, 190, 215, 60), 0.7));
    for (std::size_t i = 0; i < mesh.triangles().size(); i += mesh.triangles().size() / kMostDrawn + 1) {
      const auto& [a, b, c] = mesh.triangles()[i];
      painter.drawPolygon(QPolygonF{on_page(a), on_page(b), on_page(c)});
    }
    painter.setPen(QPen(kErrorColour, 2.5, Qt::SolidLine, Qt::RoundCap));
    for (std::size_t i = 0; i < mesh.open_edges().size(); i += mesh.open_edges().size() / kMostDrawn + 1)
      painter.drawLine(on_page(mesh.open_edges()[i][0]), on_page(mesh.open_edges()[i][1]));
    painter.setPen(kCanvasText);
    painter.drawText(centre + QPointF(6 - kSide / 2.0, kSide / 2.0 - 6),
                     QString("%1 →  %2 ↑").arg("xyz"[right]).arg("xyz"[up]));
  }
  return picture;
}

}  // namespace

bool ask_about_mesh(QWidget* parent, const Mesh& mesh, const Project& project, Body& body) {
  FormDialog dialog(parent, "Mesh",
                    QString("%L1 triangles in %L2. The file does not say what unit they are in.")
                        .arg(mesh.given_triangles())
                        .arg(mesh.shells() == 1 ? "one shell" : QString("%L1 shells").arg(mesh.shells())));
  dialog.add_text({})->setPixmap(three_views(mesh));
  auto* unit = dialog.add("Unit", new QComboBox);
  const Section schema = describe(body, 0);
  for (const std::string& name : schema.field("unit").choices) {
    Body sized{.unit = static_cast<LengthUnit>(unit->count())};
    const Vec3 mm = mesh.bounds().size() * sized.unit_mm();
    unit->addItem(QString("%1, which makes it %2 × %3 × %4 mm")
                      .arg(qt(name))
                      .arg(mm.x, 0, 'g', 5)
                      .arg(mm.y, 0, 'g', 5)
                      .arg(mm.z, 0, 'g', 5));
  }
  auto* material = dialog.add("Material", new QComboBox);
  material->setEditable(true);
  material->addItems(material_names(project));
  material->setCurrentText(qt(body.material));
  if (!dialog.ask()) return false;
  body.unit = static_cast<LengthUnit>(unit->currentIndex());
  body.material = material->currentText().trimmed().toStdString();
  return true;
}

void show_mesh_fault(QWidget* parent, const Mesh& mesh, const QString& message) {
  FormDialog dialog(parent, "The mesh has no inside");
  dialog.add_text({})->setPixmap(three_views(mesh));
  dialog.add_text(message)->setTextInteractionFlags(Qt::TextSelectableByMouse);
  dialog.buttons->setStandardButtons(QDialogButtonBox::Ok);
  dialog.exec();
}

}  // namespace skiagram::ui
