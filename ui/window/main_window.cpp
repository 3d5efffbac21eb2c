#include "ui/window/main_window.hpp"

#include <QApplication>
#include <QCheckBox>
#include <QCloseEvent>
#include <QDockWidget>
#include <QMenuBar>
#include <QScreen>
#include <QSplitter>
#include <QTabWidget>

#include "ui/image/image_panel.hpp"
#include "ui/panels/dose_table_view.hpp"
#include "ui/panels/problem_list.hpp"
#include "ui/panels/property_panel.hpp"
#include "ui/panels/scene_tree.hpp"
#include "ui/panels/status_strip.hpp"
#include "ui/scene/scene_view.hpp"
#include "ui/support/text.hpp"
#include "ui/support/widgets.hpp"
#include "ui/window/file_actions.hpp"

namespace skiagram::ui {

MainWindow::MainWindow() : files_(new FileActions(document_, this)) {
  resize(screen()->availableSize().boundedTo({1920, 1080}));
  build_views();
  build_menus();
  setStatusBar(new StatusStrip(simulation_));
  connect(&document_, &Document::file_state_changed, this, &MainWindow::show_title);
}

// The views refer to the document and the simulation, so they go first.
MainWindow::~MainWindow() {
  document_.disconnect();
  simulation_.disconnect();
  while (auto* child = findChild<QWidget*>(Qt::FindDirectChildrenOnly)) delete child;
}

bool MainWindow::settled() const {
  return simulation_.settled() && !scene_->view().busy();
}
bool MainWindow::uses_interop() const {
  return image_->view().uses_interop();
}

void MainWindow::closeEvent(QCloseEvent* event) {
  event->setAccepted(files_->may_discard());
}

void MainWindow::build_views() {
  scene_ = new ScenePanel(document_, simulation_);
  image_ = new ImagePanel(simulation_);
  properties_ = new PropertyPanel(document_);
  auto* problems = new ProblemList(document_, simulation_);
  auto* tabs = new QTabWidget;
  tabs->setDocumentMode(true);
  tabs->addTab(new DoseTableView(simulation_), "Dose");
  tabs->addTab(problems, "Problems");
  connect(problems, &ProblemList::key_chosen, properties_, &PropertyPanel::go_to);
  connect(problems, &ProblemList::counts_changed, this, [=](int count, bool has_error) {
    tabs->setTabText(tabs->indexOf(problems), count > 0 ? QString("Problems (%1)").arg(count) : "Problems");
    if (has_error) tabs->setCurrentWidget(problems);
  });

  auto* left = new QSplitter(Qt::Vertical);
  left->addWidget(scene_);
  left->addWidget(tabs);
  left->setSizes({6500, 3500});
  auto* both = new QSplitter;
  both->addWidget(left);
  both->addWidget(image_);
  both->setSizes({4600, 5400});
  setCentralWidget(both);

  const auto dock = [this](const char* title, QWidget* content, Qt::DockWidgetArea area, int letters) {
    auto* holder = new QDockWidget(title);
    holder->setObjectName(title);
    holder->setFeatures(QDockWidget::DockWidgetMovable);
    holder->setWidget(content);
    addDockWidget(area, holder);
    resizeDocks({holder}, {letters * fontMetrics().averageCharWidth()}, Qt::Horizontal);
  };
  dock("Project", new SceneTree(document_), Qt::LeftDockWidgetArea, 28);
  dock("Properties", properties_, Qt::RightDockWidgetArea, 42);
}

void MainWindow::build_menus() {
  QToolBar* bar = addToolBar("Main");
  bar->setObjectName("Main");
  bar->setMovable(false);
  bar->setIconSize({18, 18});

  QMenu* file = menuBar()->addMenu("&File");
  files_->populate(file, bar);
  file->addSeparator();
  file->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);

  QMenu* edit = menuBar()->addMenu("&Edit");
  QAction* undo = document_.history().createUndoAction(this);
  QAction* redo = document_.history().createRedoAction(this);
  undo->setIcon(icon("undo"));
  undo->setShortcuts(QKeySequence::Undo);
  redo->setIcon(icon("redo"));
  redo->setShortcuts({QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
  edit->addActions({undo, redo});
  bar->addActions({undo, redo});
  bar->addSeparator();

  add_run_actions(menuBar()->addMenu("&Run"), bar);
}

void MainWindow::add_run_actions(QMenu* menu, QToolBar* bar) {
  QAction* run =
      menu->addAction(icon("run", {62, 178, 104}), "Run", Qt::Key_F5, &simulation_, &Simulation::run);
  QAction* pause = menu->addAction(icon("pause"), "Pause", Qt::Key_F6, &simulation_, &Simulation::pause);
  QAction* reset = menu->addAction(icon("reset"), "Reset", Qt::Key_F7, &simulation_, &Simulation::reset);
  for (QAction* action : {run, pause, reset}) {
    bar->addAction(action);
    bar->widgetForAction(action)->setProperty("toolButtonStyle", Qt::ToolButtonTextBesideIcon);
  }
  auto* live = new QCheckBox("Live");
  live->setToolTip("Start again after every edit");
  live->setChecked(simulation_.live());
  bar->addWidget(live);
  connect(live, &QCheckBox::toggled, &simulation_, &Simulation::set_live);
  connect(&simulation_, &Simulation::status_changed, this, [=, this] {
    const RunState state = simulation_.state();
    run->setEnabled(state != RunState::running);
    pause->setEnabled(state == RunState::running || state == RunState::preparing);
  });
}

void MainWindow::show_title() {
  const std::filesystem::path& file = document_.source();
  setWindowTitle((file.empty() ? "Untitled" : qt(file.filename().string())) + "[*] – Skiagram");
  setWindowModified(document_.modified());
}

}  // namespace skiagram::ui
