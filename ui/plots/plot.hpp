#pragma once

#include <QWidget>
#include <optional>
#include <vector>

#include "engine/io/table_export.hpp"

namespace skiagram::ui {

// A view whose numbers can be saved as CSV.
class Tabular {
 public:
  virtual ~Tabular() = default;
  virtual Table table() const = 0;
};

struct Series {
  QString name;
  QColor colour;
  std::vector<QPointF> points;
};

struct Chart {
  QString x_title;
  QString y_title;
  bool log_x = false;
  bool log_y = false;
  std::vector<Series> series;
  QString note;     // shown when there is nothing to draw
  QString caption;  // in the upper right corner
};

// Lines on two axes, with a legend. The pointer reads off coordinates.
class Plot : public QWidget, public Tabular {
 public:
  Plot();

  void show_chart(Chart chart);
  Table table() const override;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  void draw_legend(QPainter& painter, double left) const;

  Chart chart_;
  std::optional<QPointF> pointer_;
};

inline constexpr QColor kComptonColour{64, 178, 120};
inline constexpr QColor kRayleighColour{74, 156, 232};
inline constexpr QColor kAbsorptionColour{226, 92, 110};
inline constexpr QColor kSourceColour{222, 158, 36};

}  // namespace skiagram::ui
