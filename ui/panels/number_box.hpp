#pragma once

#include <QLineEdit>
#include <optional>

#include "engine/project/field.hpp"

namespace skiagram::ui {

// A number that is also its own slider: drag it sideways, or click and type. The arrow keys step it.
class NumberBox : public QLineEdit {
  Q_OBJECT

 public:
  explicit NumberBox(const Field& field);

  double value() const { return value_; }
  void set_value(double value);

 Q_SIGNALS:
  void edited();
  void rejected(const QString& reason);
  void drag_started();
  void drag_ended();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  struct Drag {
    double start_x;
    double start_value;
    bool moved;
  };

  double step_near(double value) const;
  void step_from(double start, double steps);
  void commit_text();

  Range range_;
  std::optional<double> automatic_;
  bool whole_;
  bool is_position_;
  QString expectation_;
  double value_ = 0;
  std::optional<Drag> drag_;
};

}  // namespace skiagram::ui
