#pragma once

#include <QLabel>
#include <QScrollArea>
#include <map>

#include "ui/model/document.hpp"
#include "ui/panels/field_editor.hpp"

namespace skiagram::ui {

// A form for the selected table of the project, generated from the schema.
class PropertyPanel : public QScrollArea {
  Q_OBJECT

 public:
  explicit PropertyPanel(Document& document);

  // Selects the table of a key such as "bodies[2].size_mm", and puts the cursor in its field.
  void go_to(const std::string& key);

 Q_SIGNALS:
  void labels_wanted(std::size_t body);

 private:
  void refresh();
  void rebuild(const Section& section);
  FieldEditor* make_editor(const Section& section, const Field& field);

  Document* document_;
  std::string layout_;  // names the form that is shown
  std::map<std::string, FieldEditor*, std::less<>> editors_;
  QLabel* rejection_ = nullptr;
};

}  // namespace skiagram::ui
