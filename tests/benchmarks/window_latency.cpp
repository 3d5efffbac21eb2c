// How quickly the real window follows edits: window-latency PROJECT [KEY=VALUE]...
#include <fmt/format.h>

#include <QApplication>
#include <QTest>
#include <QThread>
#include <QTimer>
#include <algorithm>
#include <cmath>

#include "engine/io/project_file.hpp"
#include "ui/image/image_panel.hpp"
#include "ui/scene/scene_panel.hpp"
#include "ui/support/theme.hpp"
#include "ui/window/main_window.hpp"
#include "ui/window/workspace.hpp"

namespace skiagram::ui {
namespace {

// Times every event on the UI thread, with OpenGL's drawing apart from our own work.
class TimedApplication : public QApplication {
 public:
  using QApplication::QApplication;

  bool notify(QObject* receiver, QEvent* event) override {
    if (QThread::currentThread() != thread() || busy_) return QApplication::notify(receiver, event);
    busy_ = true;
    const bool draws = event->type() == QEvent::UpdateRequest || event->type() == QEvent::Expose ||
                       receiver->objectName() == "render";
    const Stopwatch watch;
    const bool result = QApplication::notify(receiver, event);
    double& longest = draws ? longest_drawing_ : longest_own_;
    longest = std::max(longest, watch.seconds());
    busy_ = false;
    return result;
  }

  void report(const char* during) {
    fmt::print("  longest UI event {}: our own {:.1f} ms, drawing {:.1f} ms\n", during, 1e3 * longest_own_,
               1e3 * longest_drawing_);
    longest_own_ = longest_drawing_ = 0;
  }

 private:
  bool busy_ = false;
  double longest_own_ = 0;
  double longest_drawing_ = 0;
};

template <class Done>
void run_until(Done done) {
  QTimer tick;
  tick.start(1);
  while (!done()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

void rest(double seconds) {
  run_until([watch = Stopwatch(), seconds] { return watch.seconds() > seconds; });
}

void measure(TimedApplication& application, MainWindow& window, Study study) {
  Revision drawn = 0;
  int new_images = 0;
  Stopwatch since_drawn;
  const QObject while_measuring;
  QObject::connect(&window.workspace().image->view(), &ImageView::drawn, &while_measuring,
                   [&](Revision revision) {
                     new_images += revision > drawn ? 1 : 0;
                     drawn = revision;
                     since_drawn = {};
                   });
  Simulation& simulation = window.simulation();
  const auto shown = [&] {
    return drawn == simulation.revision() || simulation.state() == RunState::invalid;
  };
  const Stopwatch loading;
  window.document().load(std::move(study));
  fmt::print("  showing the project in the panels: {:.1f} ms\n", 1e3 * loading.seconds());
  run_until(shown);
  fmt::print("first image on {}: {:.2f} s\n", simulation.status().device.name, loading.seconds());
  rest(2);
  application.report("while loading");

  const auto time_edits = [&](const char* name, auto change) {
    std::vector<double> times;
    std::vector<double> to_screen;
    std::vector<double> with_the_rest;
    for (int edit = 0; edit < 9; ++edit) {
      const Stopwatch watch;
      window.document().edit(name, change);
      run_until(shown);
      to_screen.push_back(1e3 * watch.seconds());
      times.push_back(to_screen.back() - 1e3 * (since_drawn.seconds()));
      QCoreApplication::sendPostedEvents();
      with_the_rest.push_back(1e3 * watch.seconds());
      rest(0.35);
    }
    std::ranges::sort(times);
    std::ranges::sort(to_screen);
    std::ranges::sort(with_the_rest);
    fmt::print(
        "{}: drawn after {:.0f} ms, on the screen after {:.0f} ms (longest {:.0f} ms), the rest of the "
        "window after {:.0f} ms\n",
        name, times[times.size() / 2], to_screen[times.size() / 2], to_screen.back(),
        with_the_rest[with_the_rest.size() / 2]);
  };
  time_edits("moving the source", [](Project& project) { project.source.position_mm[0] += 1; });
  time_edits("changing the field", [](Project& project) { project.detector.size_mm[0] += 1; });
  time_edits("moving a body", [](Project& project) { project.bodies.at(0).center_mm[0] += 1; });
  time_edits("turning a body", [](Project& project) { project.bodies.at(0).rotation_deg[2] += 1; });
  application.report("while editing");

  SceneView& scene = window.workspace().scene->view();
  const QPointF tube = scene.gizmo().on_screen(to_vec3(window.document().project().source.position_mm));
  QTest::mousePress(&scene, Qt::LeftButton, {}, tube.toPoint());
  const Stopwatch dragging;
  new_images = 0;
  QTimer mouse;
  mouse.callOnTimeout(
      [&] { QTest::mouseMove(&scene, (tube + QPointF(150 * dragging.seconds(), 0)).toPoint()); });
  mouse.start(8);
  rest(3);
  fmt::print("dragging the tube: {:.1f} new images a second\n", new_images / dragging.seconds());
  application.report("while dragging");
}

}  // namespace
}  // namespace skiagram::ui

int main(int argc, char** argv) try {
  using namespace skiagram;
  ui::configure_opengl();
  ui::TimedApplication application(argc, argv);
  ui::configure_application();
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  Study study = open_study(arguments.at(0), ".");
  apply_settings(study, std::span(arguments).subspan(1));
  ui::MainWindow window;
  window.show();
  ui::rest(1);
  application.report("while starting");
  ui::measure(application, window, std::move(study));
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
