#pragma once

#include <QTest>
#include <functional>

#include "tests/engine/support.hpp"
#include "ui/window/main_window.hpp"

namespace skiagram::ui {

// Works the real window with the mouse and the keys.
class Window : public testing::Test {
 protected:
  void SetUp() override;

  void open(const std::string& example, const std::vector<std::string>& settings = {});
  bool wait_for(RunState state);
  bool settle();

  void choose_in_tree(const QString& name);
  void type_into(const char* key, const QString& text, int box = 0);
  void press(const char* shortcut);

  // Picks an entry such as {"Add", "Box"}.
  void choose_in_menu(const QStringList& path);

  // A toolbar's button, or an entry of a button's menu, by the start of its name.
  void click_tool(const QString& name);
  static void drag(QWidget* view, QPointF from, QPointF to, int steps = 6);
  static void answer_with_keys(const QString& keys);

  template <class Widget>
  Widget* find(const QString& name = {}) {
    return window->findChild<Widget*>(name);
  }

  // Acts on the next modal dialog, once it is open.
  static void when_dialog_opens(const std::function<void(QWidget*)>& act);
  static void choose_file(QWidget* dialog, const std::filesystem::path& file);
  static void answer_file_dialog(const std::filesystem::path& file);

  // These write into the folder that SKIAGRAM_PICTURES names, if it is set.
  static void save_picture(QWidget* view, const std::string& name);
  static void keep_with_pictures(const std::filesystem::path& file);

  const Project& project() { return window->document().project(); }
  Simulation& simulation() { return window->simulation(); }
  std::vector<float> shown_image() { return simulation().image()->values.download(); }
  std::vector<float> fresh_image();

  ScratchFolder folder;
  std::unique_ptr<MainWindow> window;
};

}  // namespace skiagram::ui
