#include "ui/image/image_panel.hpp"

#include <QComboBox>

#include "ui/support/widgets.hpp"

namespace skiagram::ui {
namespace {

struct NamedChoice {
  const char* name;
  ImageChoice choice;
};

constexpr std::array<NamedChoice, 9> kChoices{
    {{"Total", {kAllClasses}},
     {"Primary", {only(ImageClass::primary)}},
     {"All scatter", {kScatterClasses}},
     {"Single Compton", {only(ImageClass::compton)}},
     {"Single Rayleigh", {only(ImageClass::rayleigh)}},
     {"Fluorescence", {only(ImageClass::fluorescence)}},
     {"Multiple scatter", {only(ImageClass::multiple)}},
     {"Scatter / primary", {kScatterClasses, ImageQuantity::over_primary}},
     {"Error of the total", {kAllClasses, ImageQuantity::relative_error}}}};

}  // namespace

ImagePanel::ImagePanel(Simulation& simulation) : simulation_(&simulation), view_(new ImageView) {
  QToolBar* bar = frame_with_toolbar(this, "Detector", view_);
  auto* choices = new QComboBox;
  choices->setObjectName("image choice");
  for (const NamedChoice& entry : kChoices) choices->addItem(entry.name);
  connect(choices, &QComboBox::currentIndexChanged, this,
          [this](int index) { simulation_->set_image_choice(kChoices.at(index).choice); });
  bar->addWidget(choices);
  add_stretch(bar);

  QAction* logarithmic = bar->addAction("Log");
  logarithmic->setToolTip("Show the signal on a logarithmic scale");
  logarithmic->setCheckable(true);
  logarithmic->setChecked(true);
  connect(logarithmic, &QAction::toggled, view_, &ImageView::set_logarithmic);
  bar->addAction(icon("fit"), "Reset the zoom and the window", view_, &ImageView::fit);

  connect(&simulation, &Simulation::status_changed, this, [this] { view_->set_notice(notice()); });
  connect(&simulation, &Simulation::image_changed, this, [this] {
    view_->show_image(simulation_->image());
    view_->set_notice(notice());
  });
}

QString ImagePanel::notice() const {
  const auto& image = simulation_->image();
  switch (simulation_->state()) {
    case RunState::invalid: return "The project has an error. See Problems.";
    case RunState::failed: return "The run failed. See Problems.";
    case RunState::ready: return image ? "Out of date. Press Run." : "Press Run.";
    default: return image && simulation_->is_current(image->revision) ? "" : "Preparing…";
  }
}

}  // namespace skiagram::ui
