#include "ui/image/image_choice_box.hpp"

#include <QComboBox>

namespace skiagram::ui {
namespace {

struct NamedChoice {
  const char* name;
  ImageRequest request;
};

constexpr std::array<NamedChoice, 13> kChoices{
    {{"Signal", {kAllClasses, ImageQuantity::signal}},
     {"Flat field", {kAllClasses, ImageQuantity::corrected}},
     {"Log", {kAllClasses, ImageQuantity::corrected}},
     {"Air scan", {kAllClasses, ImageQuantity::air}},
     {"Total", {kAllClasses}},
     {"Primary", {only(ImageClass::primary)}},
     {"All scatter", {kScatterClasses}},
     {"Single Compton", {only(ImageClass::compton)}},
     {"Single Rayleigh", {only(ImageClass::rayleigh)}},
     {"Fluorescence", {only(ImageClass::fluorescence)}},
     {"Multiple scatter", {only(ImageClass::multiple)}},
     {"Scatter / primary", {kScatterClasses, ImageQuantity::over_primary}},
     {"Error of the total", {kAllClasses, ImageQuantity::relative_error}}}};

// The most finished image comes first.
QStringList choices_for(const Project& project) {
  QStringList names;
  if (project.detector.correction != Correction::none)
    names << (project.detector.correction == Correction::log ? "Log" : "Flat field");
  if (project.exposure.scale != ExposureScale::photon) names << "Signal";
  for (const NamedChoice& choice : kChoices) {
    if (choice.request.quantity < ImageQuantity::signal) names << choice.name;
  }
  if (project.detector.correction != Correction::none) names << "Air scan";
  return names;
}

QStringList bins_of(const Sensor& sensor) {
  QStringList names{"All counts"};
  const std::vector<double>& from = sensor.thresholds_kev;
  for (std::size_t bin = 0; bin + 1 < sensor.layers(); ++bin)
    names << (bin + 1 < from.size() ? QString("%1–%2 keV").arg(from[bin]).arg(from[bin + 1])
                                    : QString("≥ %1 keV").arg(from[bin]));
  return names;
}

// Keeps the chosen entry, unless it is gone or was the first.
void offer(QComboBox* box, const QStringList& names) {
  QStringList old;
  for (int i = 0; i < box->count(); ++i) old << box->itemText(i);
  if (old == names) return;
  const qsizetype kept = box->currentIndex() > 0 ? names.indexOf(box->currentText()) : 0;
  const QSignalBlocker quiet(box);
  box->clear();
  box->addItems(names);
  box->setCurrentIndex(static_cast<int>(std::max<qsizetype>(kept, 0)));
}

}  // namespace

void add_image_choices(QToolBar* bar, Document& document, Simulation& simulation) {
  auto* images = new QComboBox;
  auto* bins = new QComboBox;
  images->setObjectName("image choice");
  bins->setObjectName("energy bin");
  for (QComboBox* box : {images, bins}) box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  bar->addWidget(images);
  QAction* shown_bins = bar->addWidget(bins);

  const auto choose = [=, &simulation] {
    ImageRequest request = std::ranges::find(kChoices, images->currentText(), [](const NamedChoice& choice) {
                             return QString(choice.name);
                           })->request;
    request.layer = static_cast<std::uint32_t>(bins->currentIndex());
    simulation.set_image_choice(request);
  };
  const auto follow = [=, &document] {
    offer(images, choices_for(document.project()));
    offer(bins, bins_of(document.project().sensor));
    shown_bins->setVisible(bins->count() > 1);
    choose();
  };
  for (QComboBox* box : {images, bins})
    QObject::connect(box, &QComboBox::currentIndexChanged, &simulation, choose);
  QObject::connect(&simulation, &Simulation::about_to_order, images, follow);
  follow();
}

}  // namespace skiagram::ui
