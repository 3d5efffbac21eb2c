#include "ui/plots/material_view.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ui/model/user_library.hpp"
#include "ui/support/long_task.hpp"
#include "ui/support/text.hpp"
#include "ui/support/widgets.hpp"

namespace skiagram::ui {
namespace {

Chart attenuation_chart(const Substance& substance) {
  std::vector<double> energies;
  energies.reserve(200);
  for (int i = 0; i <= 160; ++i)
    energies.push_back(substance.lowest_kev() *
                       std::pow(0.99999 * substance.highest_kev() / substance.lowest_kev(), i / 160.0));
  for (const double edge : substance.edges_kev())
    energies.insert(energies.end(), {edge * 0.9999, edge * 1.0001});
  std::ranges::sort(energies);
  Chart chart{"Energy, keV",
              "µ/ρ, cm²/g",
              true,
              true,
              {{"Photoelectric", kAbsorptionColour, {}},
               {"Compton", kComptonColour, {}},
               {"Rayleigh", kRayleighColour, {}},
               {"Total", kSourceColour, {}}},
              {}};
  for (const double kev : energies) {
    const MassAttenuation at = substance.attenuation(kev);
    for (std::size_t i = 0; const double value : {at.photoelectric, at.compton, at.rayleigh, at.total()})
      chart.series[i++].points.emplace_back(kev, value);
  }
  return chart;
}

QString summary_of(const ResolvedMaterial& material, double density, double kev) {
  if (density <= 0) return qt(material.name) + ": no density given";
  QString text = QString("%1: %2 g/cm³").arg(qt(material.name), QString::number(density, 'g', 4));
  if (kev > material.substance->highest_kev() || kev < material.substance->lowest_kev()) return text;
  static const ElementMixture water(compound_from_formula("H2O").value_or(Compound{}).composition);
  const double ct_number =
      1000 * (density * material.substance->attenuation(kev).total() / water.attenuation(kev).total() - 1);
  return text + QString(", %1 HU at %2 keV").arg(std::llround(ct_number)).arg(kev, 0, 'g', 3);
}

}  // namespace

MaterialView::MaterialView(Document& document, Simulation& simulation)
    : document_(&document), simulation_(&simulation), summary_(plain_label()) {
  QToolBar* bar = frame_with_toolbar(this, "", plot_);
  summary_->setObjectName("material summary");
  summary_->setToolTip("The CT number is at the spectrum's mean energy.");
  summary_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  auto* row = new QWidget;
  auto* layout = new QHBoxLayout(row);
  layout->setContentsMargins({});
  layout->addWidget(summary_, 1);
  layout->addWidget(keep_);
  row->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  bar->addWidget(row);
  connect(keep_, &QPushButton::clicked, this, &MaterialView::keep_selected);
  connect(&document, &Document::changed, this, &MaterialView::refresh);
  connect(&document, &Document::selection_changed, this, &MaterialView::refresh);
  connect(&simulation, &Simulation::scene_changed, this, &MaterialView::refresh);
}

void MaterialView::refresh() {
  const Project& project = document_->project();
  const std::optional<std::size_t> own = document_->selected_in("materials");
  const std::optional<std::size_t> body = document_->selected_in("bodies");
  keep_->setVisible(own.has_value());
  std::string name = own ? project.materials[*own].name : "";
  double density = 0;
  if (body && (project.bodies[*body].is_solid() || project.bodies[*body].shape == BodyShape::mesh))
    std::tie(name, density) = std::tie(project.bodies[*body].material, project.bodies[*body].density_g_cm3);
  const auto& scene = simulation_->status().scene;
  const double kev = scene ? scene->source->emitter(0).spectrum().mean_kev() : 70;
  const auto wanted = std::tuple(project.materials, name, density, kev);
  if (std::exchange(shown_, wanted) == wanted) return;

  job_.start(
      [this, materials = project.materials, name, density, kev]() -> std::pair<QString, Chart> {
        if (name.empty()) return {"", {.note = "Select a material, or a solid body."}};
        try {
          catalog_.set_project_materials(materials);
          const ResolvedMaterial material = catalog_.resolve(name, "");
          if (!material.substance) return {"", {.note = "Vacuum attenuates nothing."}};
          return {summary_of(material, density > 0 ? density : material.density_g_cm3, kev),
                  attenuation_chart(*material.substance)};
        } catch (const InputError& error) {
          return {"", {.note = error.what()}};
        }
      },
      [this](std::pair<QString, Chart> result) {
        summary_->setText(result.first);
        plot_->show_chart(std::move(result.second));
      });
}

void MaterialView::keep_selected() {
  const std::vector<Material> materials = document_->project().materials;
  const Material& selected = materials[document_->selected_in("materials").value_or(0)];
  if (run_long_task(this, "Saving the library",
                    [&](const Proceed&) { keep_in_user_library(with_ingredients(selected, materials)); })) {
    summary_->setText(qt(selected.name) + " is now under Add > Material.");
  }
}

}  // namespace skiagram::ui
