#pragma once

#include <QMenu>
#include <QToolBar>
#include <QWidget>

#include "ui/model/document.hpp"

namespace skiagram::ui {

// Opening and saving. A failure is shown in a message, and leaves the open project as it was.
class FileActions : public QObject {
 public:
  FileActions(Document& document, QWidget* window);

  void populate(QMenu* menu, QToolBar* bar);
  void open(const QString& file);

  // Asks about unsaved changes; false if the user wants to keep working on them.
  bool may_discard();

 private:
  bool save();
  bool save_as();
  bool save_to(const std::filesystem::path& file);

  Document* document_;
  QWidget* window_;
};

void show_failure(QWidget* parent, const QString& title, const std::exception& error);

}  // namespace skiagram::ui
