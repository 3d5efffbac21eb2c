#pragma once

#include <QWidget>

#include "engine/project/field.hpp"

namespace skiagram::ui {

// The control for one field, chosen by its type alone.
class FieldEditor : public QWidget {
  Q_OBJECT

 public:
  static FieldEditor* create(const Field& field, const QStringList& material_names);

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
