#pragma once

#include "ui/scene/scene_view.hpp"

namespace skiagram::ui {

// The 3D view with its controls.
class ScenePanel : public QWidget {
 public:
  ScenePanel(Document& document, Simulation& simulation);

  SceneView& view() const { return *view_; }

 private:
  SceneView* view_;
};

}  // namespace skiagram::ui
