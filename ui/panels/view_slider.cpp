#include "ui/panels/view_slider.hpp"

#include <QSlider>

#include "ui/support/widgets.hpp"

namespace skiagram::ui {

void add_view_slider(QToolBar* bar, Simulation& simulation) {
  auto* slider = new QSlider(Qt::Horizontal);
  slider->setObjectName("view");
  slider->setFixedWidth(220);
  QLabel* number = plain_label();
  QLabel* hint = plain_label({}, "hint");
  const QList<QAction*> parts{bar->addSeparator(), bar->addWidget(slider), bar->addWidget(number),
                              bar->addWidget(hint)};
  QObject::connect(slider, &QSlider::valueChanged, &simulation,
                   [&simulation](int view) { simulation.set_view(view); });

  const auto refresh = [=, &simulation] {
    const Scan scan = simulation.scan();
    const ViewRange range = view_range(scan);
    const QSignalBlocker quiet(slider);
    for (QAction* part : parts) part->setVisible(view_count(scan) > 1);
    slider->setRange(static_cast<int>(range.first), static_cast<int>(range.end) - 1);
    if (!slider->isSliderDown()) slider->setValue(static_cast<int>(simulation.view()));
    slider->setEnabled(!simulation.is_scanning());
    number->setText(QString("  View %1 of 0–%2  ").arg(simulation.view()).arg(view_count(scan) - 1));
    hint->setText(simulation.has_all_views()
                      ? "Dose is for all views."
                      : "Previewing this view and its dose alone. Run takes them all.");
    if (simulation.is_scanning()) hint->setText("Dose is only for the views so far.");
  };
  QObject::connect(&simulation, &Simulation::status_changed, slider, refresh);
  QObject::connect(&simulation, &Simulation::image_changed, slider, refresh);
}

}  // namespace skiagram::ui
