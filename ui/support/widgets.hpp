#pragma once

#include <QActionGroup>
#include <QApplication>
#include <QLabel>
#include <QMenu>
#include <QToolBar>
#include <QToolButton>
#include <QVBoxLayout>
#include <functional>

#include "ui/support/theme.hpp"

namespace skiagram::ui {

// Never reads its text as HTML. `role` is "title", "hint" or nothing.
inline QLabel* plain_label(const QString& text = {}, const char* role = "") {
  auto* label = new QLabel(text);
  label->setTextFormat(Qt::PlainText);
  label->setProperty("role", role);
  return label;
}

// Fills `panel` with a titled toolbar above `content`, and returns the toolbar.
inline QToolBar* frame_with_toolbar(QWidget* panel, const QString& title, QWidget* content) {
  auto* bar = new QToolBar;
  bar->setIconSize({16, 16});
  bar->setMinimumHeight(bar->fontMetrics().height() + 16);
  if (!title.isEmpty()) bar->addWidget(plain_label(title + "  ", "title"));
  auto* layout = new QVBoxLayout(panel);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(bar);
  layout->addWidget(content, 1);
  return bar;
}

struct ToolEntry {
  const char* icon;
  const char* name;
  const char* shortcut;
};

// Buttons of which one is down, at first the first. `choose` gets the number of the one pressed.
inline QList<QAction*> add_tools(QToolBar* bar, std::initializer_list<ToolEntry> tools,
                                 const std::function<void(int)>& choose) {
  auto* group = new QActionGroup(bar);
  for (int number = 0; const ToolEntry& tool : tools) {
    QAction* action = bar->addAction(icon(tool.icon), tool.name, QKeySequence(tool.shortcut), bar,
                                     [choose, number] { choose(number); });
    if (!action->shortcut().isEmpty()) action->setToolTip(QString("%1 (%2)").arg(tool.name, tool.shortcut));
    action->setCheckable(true);
    action->setChecked(number++ == 0);
    group->addAction(action);
  }
  return group->actions();
}

inline QMenu* add_menu_button(QToolBar* bar, const QIcon& picture, const QString& name) {
  auto* menu = new QMenu(name, bar);
  menu->setIcon(picture);
  bar->addAction(menu->menuAction());
  static_cast<QToolButton*>(bar->widgetForAction(menu->menuAction()))
      ->setPopupMode(QToolButton::InstantPopup);
  return menu;
}

inline void add_stretch(QToolBar* bar) {
  auto* stretch = new QWidget;
  stretch->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  bar->addWidget(stretch);
}

// A shortcut or a toolbar's button leaves the focus where it is, and so a typed value not yet entered.
inline void finish_typing() {
  if (QWidget* focused = QApplication::focusWidget()) focused->clearFocus();
}

}  // namespace skiagram::ui
