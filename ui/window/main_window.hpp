#pragma once

#include <QMainWindow>

#include "ui/model/simulation.hpp"

namespace skiagram::ui {

class FileActions;
class ImagePanel;
class PropertyPanel;
class ScenePanel;

class MainWindow : public QMainWindow {
 public:
  MainWindow();
  ~MainWindow() override;

  Document& document() { return document_; }
  Simulation& simulation() { return simulation_; }

  // The run has stopped and every view shows its result.
  bool settled() const;
  bool uses_interop() const;

 protected:
  void closeEvent(QCloseEvent* event) override;

 private:
  void build_views();
  void build_menus();
  void add_run_actions(QMenu* menu, QToolBar* bar);
  void show_title();

  Document document_;
  Simulation simulation_{document_};
  FileActions* files_;
  ScenePanel* scene_ = nullptr;
  ImagePanel* image_ = nullptr;
  PropertyPanel* properties_ = nullptr;
};

}  // namespace skiagram::ui
