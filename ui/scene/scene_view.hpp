#pragma once

#include <QVTKOpenGLNativeWidget.h>
#include <vtkNew.h>
#include <vtkRenderer.h>

#include <QTimer>
#include <map>

#include "ui/model/simulation.hpp"
#include "ui/scene/overlays.hpp"
#include "ui/support/latest_job.hpp"

namespace skiagram::ui {

// The bodies, the scanner and the dose in 3D.
class SceneView : public QVTKOpenGLNativeWidget {
  Q_OBJECT

 public:
  enum class Layer : std::uint8_t { bodies, scanner, dose };

  SceneView(Document& document, Simulation& simulation);

  void set_visible(Layer layer, bool visible);
  void frame_all() { frame(false); }
  void frame_bodies() { frame(true); }
  bool busy() const { return body_job_.busy() || dose_job_.busy() || render_timer_.isActive(); }

 private:
  void show_scene();
  void show_bodies(const Scene& scene, const std::vector<BodySurfaces>& bodies);
  void show_scanner();
  void show_dose();
  void replace(Layer layer, Props props);
  void frame(bool bodies_only);

  Simulation* simulation_;
  vtkNew<vtkRenderer> renderer_;
  std::map<Layer, Props> layers_;
  std::map<Layer, bool> hidden_;
  std::map<BodySurfaces, Props> body_actors_;
  std::uint32_t view_number_ = 0;
  bool needs_framing_ = true;
  QTimer render_timer_;
  BodyMesher mesher_;
  LatestJob body_job_;
  LatestJob dose_job_;
};

// The 3D view with its controls.
class ScenePanel : public QWidget {
 public:
  ScenePanel(Document& document, Simulation& simulation);

  SceneView& view() const { return *view_; }

 private:
  SceneView* view_;
};

}  // namespace skiagram::ui
