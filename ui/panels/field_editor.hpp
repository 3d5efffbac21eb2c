#pragma once

#include <QWidget>

#include "engine/project/field.hpp"
#include "engine/project/project.hpp"

namespace skiagram::ui {

// The project's own, then the built-in and NIST ones.
QStringList material_names(const Project& project);

// The control for one field, chosen by its type alone.
class FieldEditor : public QWidget {
  Q_OBJECT

 public:
  static FieldEditor* create(const Field& field, const Project& project);

  virtual void show_value(const Value& value) = 0;

  // Whether it needs the panel's whole width, under its label.
  virtual bool wide() const { return false; }

 Q_SIGNALS:
  void edited(const skiagram::Value& value);
  void rejected(const QString& reason);
  void drag_started();
  void drag_ended();
};

}  // namespace skiagram::ui
