#pragma once

#include <QVTKOpenGLNativeWidget.h>
#include <vtkNew.h>
#include <vtkRenderer.h>

#include <map>
#include <set>

#include "ui/model/simulation.hpp"
#include "ui/scene/gizmo.hpp"
#include "ui/scene/overlays.hpp"
#include "ui/support/latest_job.hpp"

namespace skiagram::ui {

// The bodies, the scanner and the dose in 3D.
class SceneView : public QVTKOpenGLNativeWidget {
  Q_OBJECT

 public:
  enum class Layer : std::uint8_t { bodies, scanner, dose, tracks };

  SceneView(Document& document, Simulation& simulation);

  void set_visible(Layer layer, bool visible);
  bool shows(Layer layer) const { return !hidden_.contains(layer); }
  Gizmo& gizmo() const { return *gizmo_; }
  void frame_all() { frame(false); }
  void frame_bodies() { frame(true); }
  bool busy() const {
    return body_job_.busy() || dose_job_.busy() || track_job_.busy() || frame_is_requested_;
  }

 protected:
  void paintGL() override;

 private:
  void show_scene();
  void show_bodies(const Scene& scene, const std::vector<BodySurfaces>& bodies);
  void show_scanner();
  void show_dose();
  void show_tracks();
  void place_bodies();
  void draw_legend(QPainter& painter) const;
  void place(const Actors& actors, const Frame& frame);
  void show_surfaces(Layer layer, const std::vector<Surface>& surfaces);
  void replace(Layer layer, Actors actors);
  void request_frame();
  void frame(bool bodies_only);

  Document* document_;
  Simulation* simulation_;
  Gizmo* gizmo_ = nullptr;
  std::map<std::string, Actors> actors_by_name_;
  vtkNew<vtkRenderer> renderer_;
  std::map<Layer, Actors> layers_;
  std::set<Layer> hidden_{Layer::tracks};
  std::map<BodySurfaces, Actors> body_actors_;
  std::uint32_t view_number_ = 0;
  bool needs_framing_ = true;
  bool frame_is_requested_ = false;
  QObject renders_;  // receives only the calls that draw, so that a benchmark can time them apart
  BodyMesher mesher_;
  LatestJob body_job_;
  LatestJob dose_job_;
  LatestJob track_job_;
};

}  // namespace skiagram::ui
