#include "ui/plots/plot.hpp"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>
#include <cmath>

namespace skiagram::ui {
namespace {

class Axis {
 public:
  explicit Axis(bool logarithmic) : logarithmic_(logarithmic) {}

  bool can_show(double value) const { return std::isfinite(value) && (!logarithmic_ || value > 0); }
  bool empty() const { return low_ > high_; }

  void include(double value) {
    if (!can_show(value)) return;
    low_ = std::min(low_, scaled(value));
    high_ = std::max(high_, scaled(value));
  }

  void finish(double headroom) {
    if (logarithmic_) low_ = std::max(low_, high_ - 7);
    if (high_ == low_) high_ += 1;
    high_ += headroom * (high_ - low_);
  }

  double share_of(double value) const { return (scaled(value) - low_) / (high_ - low_); }
  double value_at(double share) const { return unscaled(std::lerp(low_, high_, share)); }

  std::vector<double> ticks(double most) const {
    const double rough = (high_ - low_) / std::max(most, 2.0);
    std::vector<double> values;
    if (logarithmic_ && rough < 0.4) {
      for (auto power = static_cast<int>(std::floor(low_)); power <= high_; ++power) {
        for (const double digit : {1, 2, 5}) values.push_back(digit * std::pow(10, power));
      }
    } else {
      const double decade = std::pow(10, std::floor(std::log10(rough)));
      const double round = decade * (rough > 5 * decade ? 10 : (rough > 2 * decade ? 5 : 2));
      const double step = logarithmic_ ? std::ceil(rough) : round;
      for (int i = 0; i <= most + 1; ++i) values.push_back(unscaled((std::ceil(low_ / step) + i) * step));
    }
    std::erase_if(values,
                  [this](double value) { return share_of(value) < -1e-9 || share_of(value) > 1 + 1e-9; });
    return values;
  }

 private:
  double scaled(double value) const { return logarithmic_ ? std::log10(value) : value; }
  double unscaled(double value) const { return logarithmic_ ? std::pow(10, value) : value; }

  bool logarithmic_;
  double low_ = INFINITY;
  double high_ = -INFINITY;
};

QString tick_text(double value) {
  return QString::number(value + 0.0, 'g', 4).replace("e+0", "e").replace("e+", "e").replace("e-0", "e-");
}

}  // namespace

Plot::Plot() {
  setMouseTracking(true);
  setMinimumSize(200, 110);
}

void Plot::show_chart(Chart chart) {
  chart_ = std::move(chart);
  update();
}

Table Plot::table() const {
  Table rows{{"series", chart_.x_title.toStdString(), chart_.y_title.toStdString()}};
  for (const Series& series : chart_.series) {
    for (const QPointF point : series.points)
      rows.push_back({series.name.toStdString(), point.x(), point.y()});
  }
  return rows;
}

void Plot::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), palette().base());
  Axis x(chart_.log_x);
  Axis y(chart_.log_y);
  for (const Series& series : chart_.series) {
    for (const QPointF point : series.points) {
      x.include(point.x());
      y.include(point.y());
    }
  }
  painter.setPen(palette().placeholderText().color());
  if (x.empty() || y.empty()) {
    painter.drawText(rect().adjusted(12, 0, -12, 0), Qt::AlignCenter | Qt::TextWordWrap, chart_.note);
    return;
  }
  y.include(0);
  x.finish(0.01);
  y.finish(0.05);

  const double line = fontMetrics().height();
  const std::vector<double> y_ticks = y.ticks((height() - 4 * line) / (1.8 * line));
  double widest = 0;
  for (const double tick : y_ticks)
    widest = std::max<double>(widest, fontMetrics().horizontalAdvance(tick_text(tick)));
  const QRectF area = QRectF(rect()).adjusted(widest + line + 14, line + 10, -16, -2 * line - 8);
  const auto place = [&](QPointF p) {
    return QPointF(area.left() + x.share_of(p.x()) * area.width(),
                   area.bottom() - y.share_of(p.y()) * area.height());
  };
  for (const double tick : y_ticks) {
    const double at = place({1, tick}).y();
    painter.fillRect(QRectF(area.left(), at, area.width(), 1), palette().mid());
    painter.drawText(QRectF(0, at - line / 2, area.left() - 5, line), Qt::AlignRight, tick_text(tick));
  }
  for (const double tick : x.ticks(area.width() / (3.5 * line))) {
    const double at = place({tick, 1}).x();
    painter.fillRect(QRectF(at, area.top(), 1, area.height()), palette().mid());
    painter.drawText(QRectF(at - 40, area.bottom() + 3, 80, line), Qt::AlignHCenter, tick_text(tick));
  }
  const QRectF footer(area.left(), area.bottom() + line + 4, area.width(), line);
  painter.drawText(footer, Qt::AlignHCenter, chart_.x_title);
  if (pointer_ && area.contains(*pointer_)) {
    painter.drawText(footer, Qt::AlignRight,
                     QString("%1, %2")
                         .arg(x.value_at((pointer_->x() - area.left()) / area.width()), 0, 'g', 3)
                         .arg(y.value_at((area.bottom() - pointer_->y()) / area.height()), 0, 'g', 3));
  }
  painter.rotate(-90);
  painter.drawText(QRectF(-height(), 3, height(), line), Qt::AlignHCenter, chart_.y_title);
  painter.rotate(90);

  painter.setRenderHint(QPainter::Antialiasing);
  draw_legend(painter, area.left());
  const QRectF margins = area.adjusted(6, 2, -4, 0);
  const auto points_under = [&](Qt::Alignment side) {
    const QRectF text = painter.boundingRect(margins, static_cast<int>(side), chart_.caption);
    std::ptrdiff_t count = 0;
    for (const Series& series : chart_.series)
      count +=
          std::ranges::count_if(series.points, [&](QPointF point) { return text.contains(place(point)); });
    return count;
  };
  painter.drawText(
      margins, points_under(Qt::AlignLeft) < points_under(Qt::AlignRight) ? Qt::AlignLeft : Qt::AlignRight,
      chart_.caption);
  painter.setClipRect(area.adjusted(-1, -1, 1, 1));
  for (const Series& series : chart_.series) {
    painter.setPen(QPen(series.colour, 1.6));
    // As separate lines, since Qt is slow at joining a long, noisy one.
    for (std::size_t i = 1; i < series.points.size(); ++i) {
      const QPointF from = series.points[i - 1];
      const QPointF to = series.points[i];
      if (y.can_show(from.y()) && y.can_show(to.y())) painter.drawLine(place(from), place(to));
    }
  }
}

void Plot::draw_legend(QPainter& painter, double left) const {
  const double middle = 5 + fontMetrics().height() / 2.0;
  painter.setPen(palette().text().color());
  for (const Series& series : chart_.series) {
    painter.fillRect(QRectF(left, middle - 1.5, 12, 3), series.colour);
    painter.drawText(QPointF(left + 16, 5 + fontMetrics().ascent()), series.name);
    left += 28 + fontMetrics().horizontalAdvance(series.name);
  }
}

void Plot::mouseMoveEvent(QMouseEvent* event) {
  pointer_ = event->position();
  update();
}

void Plot::leaveEvent(QEvent* /*event*/) {
  pointer_.reset();
  update();
}

}  // namespace skiagram::ui
