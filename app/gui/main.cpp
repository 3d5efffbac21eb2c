#include <fmt/format.h>

#include <QApplication>
#include <QCommandLineParser>
#include <QSaveFile>
#include <QTimer>

#include "engine/io/project_file.hpp"
#include "ui/support/text.hpp"
#include "ui/support/theme.hpp"
#include "ui/window/file_actions.hpp"
#include "ui/window/main_window.hpp"

namespace skiagram::ui {
namespace {

// Returns the exit status.
int save_screenshot(MainWindow& window, const QString& name) {
  const StatusSnapshot& status = window.simulation().status();
  QSaveFile file(name);
  if (!file.open(QIODevice::WriteOnly) || !window.grab().save(&file, "PNG") || !file.commit()) {
    fmt::print(stderr, "error: {}: Cannot write the screenshot. Choose another folder.\n",
               name.toStdString());
    return 1;
  }
  if (status.state != RunState::finished) {
    for (const Problem& problem : status.problems) fmt::print(stderr, "error: {}\n", problem.text());
    return status.state == RunState::invalid ? 2 : 1;
  }
  fmt::print("{} photons at {:.3g} a second on {}; image shown through {}\n", status.progress.histories,
             status.progress.histories_per_second(), status.device.name,
             window.uses_interop() ? "CUDA-OpenGL interop" : "an upload");
  return 0;
}

void screenshot_when_settled(MainWindow& window, const QString& name) {
  auto* poll = new QTimer(&window);
  QObject::connect(poll, &QTimer::timeout, &window, [&window, name, poll] {
    if (!window.settled()) return;
    poll->stop();
    QApplication::exit(save_screenshot(window, name));
  });
  poll->start(50);
}

int start() {
  QCommandLineParser arguments;
  arguments.setApplicationDescription("Skiagram's window.");
  arguments.addHelpOption();
  arguments.addVersionOption();
  arguments.addPositionalArgument("PROJECT", "A project (.toml) or an MC-GPU deck.", "[PROJECT]");
  arguments.addOptions(
      {{"screenshot", "Run to the end, save the window, and exit.", "FILE.png"},
       {"set", "Change a field, such as source.energy_kev=80; may be repeated.", "KEY=VALUE"},
       {"device", "auto, cpu or cuda:N.", "DEVICE", "auto"}});
  arguments.process(*qApp);

  MainWindow window;
  window.simulation().set_device({arguments.value("device").toStdString()});
  window.show();
  Study study;
  try {
    if (!arguments.positionalArguments().isEmpty()) {
      study = open_study(std::filesystem::absolute(to_path(arguments.positionalArguments().front())),
                         std::filesystem::current_path());
    }
    std::vector<std::string> settings;
    for (const QString& setting : arguments.values("set")) settings.push_back(setting.toStdString());
    apply_settings(study, settings);
  } catch (const InputError& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    if (arguments.isSet("screenshot")) return 2;
    show_failure(&window, "Cannot open the file", error);
  }
  window.document().load(std::move(study));
  if (arguments.isSet("screenshot")) screenshot_when_settled(window, arguments.value("screenshot"));
  return QApplication::exec();
}

}  // namespace
}  // namespace skiagram::ui

int main(int argc, char** argv) try {
  if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
      qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
    std::fputs(
        "error: There is no display. Start from a desktop or under xvfb-run, or use `skiagram run FILE`.\n",
        stderr);
    return 1;
  }
  skiagram::ui::configure_opengl();
  const QApplication application(argc, argv);
  skiagram::ui::configure_application();
  return skiagram::ui::start();
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
