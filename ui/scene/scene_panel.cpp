#include "ui/scene/scene_panel.hpp"

#include <QMenu>

#include "ui/support/widgets.hpp"

namespace skiagram::ui {

ScenePanel::ScenePanel(Document& document, Simulation& simulation)
    : view_(new SceneView(document, simulation)) {
  QToolBar* bar = frame_with_toolbar(this, "Scene", view_);
  add_tools(bar, {{"move", "Move", "W"}, {"rotate", "Rotate", "E"}, {"resize", "Resize", "R"}},
            [this](int tool) { view_->gizmo().set_tool(static_cast<Tool>(tool)); });
  QAction* snap = bar->addAction(icon("snap"), "Snap to 5 mm and 5°");
  snap->setCheckable(true);
  connect(snap, &QAction::toggled, this, [this](bool snaps) { view_->gizmo().set_snapping(snaps); });
  add_stretch(bar);

  QMenu* layers = add_menu_button(bar, icon("layers"), "Show");
  using Layer = SceneView::Layer;
  for (const auto& [name, layer] : {std::pair{"Bodies", Layer::bodies},
                                    {"Scanner", Layer::scanner},
                                    {"Dose", Layer::dose},
                                    {"Photon tracks", Layer::tracks}}) {
    QAction* toggle = layers->addAction(name);
    toggle->setCheckable(true);
    toggle->setChecked(view_->shows(layer));
    connect(toggle, &QAction::toggled, this,
            [this, layer](bool visible) { view_->set_visible(layer, visible); });
  }
  bar->addAction(icon("body"), "Look at the bodies", view_, &SceneView::frame_bodies);
  bar->addAction(icon("fit"), "Look at everything", view_, &SceneView::frame_all);
}

}  // namespace skiagram::ui
