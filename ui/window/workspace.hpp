#pragma once

#include <QSplitter>
#include <QTabWidget>

#include "ui/model/measurements.hpp"
#include "ui/model/simulation.hpp"

namespace skiagram::ui {

class FileActions;
class ImagePanel;
class ProblemList;
class ScenePanel;
class SlicesPanel;

// The middle of the window: the 3D scene and the image above, the slices and the tabs below.
class Workspace : public QSplitter {
 public:
  Workspace(Document& document, Simulation& simulation, FileActions& files);

  void reset_layout();
  void show_gallery() { tabs->setCurrentWidget(gallery_); }
  bool busy() const;

  Measurements* measurements = new Measurements;
  ScenePanel* scene;
  ImagePanel* image;
  SlicesPanel* slices;
  QTabWidget* tabs = new QTabWidget;
  ProblemList* problems;

 private:
  QWidget* gallery_;
};

}  // namespace skiagram::ui
