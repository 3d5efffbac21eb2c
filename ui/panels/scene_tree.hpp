#pragma once

#include <QTreeWidget>

#include "ui/model/document.hpp"

namespace skiagram::ui {

// The project's tables, bodies and materials; choosing one selects it.
class SceneTree : public QTreeWidget {
 public:
  explicit SceneTree(Document& document);

 private:
  void refresh();
  void show_selection();

  Document* document_;
  QTreeWidgetItem* bodies_;
  QTreeWidgetItem* meters_ = nullptr;
  QTreeWidgetItem* materials_;
};

}  // namespace skiagram::ui
