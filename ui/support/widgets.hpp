#pragma once

#include <QLabel>
#include <QToolBar>
#include <QVBoxLayout>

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

inline void add_stretch(QToolBar* bar) {
  auto* stretch = new QWidget;
  stretch->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  bar->addWidget(stretch);
}

}  // namespace skiagram::ui
