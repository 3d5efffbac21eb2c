// From a dropped DICOM folder to its radiograph in the real window: window-first-image FOLDER
#include <fmt/format.h>
#include <sys/resource.h>

#include <QApplication>
#include <QTest>

#include "ui/image/image_panel.hpp"
#include "ui/model/edits.hpp"
#include "ui/support/theme.hpp"
#include "ui/window/file_actions.hpp"
#include "ui/window/main_window.hpp"
#include "ui/window/workspace.hpp"

namespace {

double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace skiagram;
  const Stopwatch process;
  ui::configure_opengl();
  const QApplication application(argc, argv);
  ui::configure_application();
  ui::MainWindow window;
  ui::Revision drawn = 0;
  const QObject while_measuring;
  QObject::connect(&window.workspace().image->view(), &ui::ImageView::drawn, &while_measuring,
                   [&](ui::Revision revision) { drawn = revision; });
  const auto is_drawn = [&] {
    return QTest::qWaitFor([&] { return drawn == window.simulation().revision(); }, 60'000);
  };
  window.show();
  window.document().load({.project = ui::new_project()});
  if (!is_drawn()) return 1;
  fmt::print("window, empty: up after {:.2f} s, {:.0f} MB\n", process.seconds(), peak_megabytes());

  const Stopwatch dropped;
  window.files().open(QApplication::arguments().value(1));
  if (window.document().project().bodies.empty() || !is_drawn()) return 1;
  fmt::print("window on {}: first image {:.2f} s after the drop, {:.0f} MB at the peak\n",
             window.simulation().status().device.name, dropped.seconds(), peak_megabytes());
  if (!QTest::qWaitFor([&] { return window.settled(); }, 120'000)) return 1;
  fmt::print("window: finished, with dose, after {:.2f} s, {:.0f} MB at the peak\n", dropped.seconds(),
             peak_megabytes());
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
