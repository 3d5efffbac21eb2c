#include "ui/model/measurements.hpp"

#include <cmath>

namespace skiagram::ui {
namespace {

QRect whole(const ViewGeometry& view) {
  return {0, 0, static_cast<int>(view.columns), static_cast<int>(view.rows)};
}

}  // namespace

void Measurements::add_region(const QRect& region) {
  regions_.push_back(region);
  Q_EMIT region_added();
  Q_EMIT changed();
}

void Measurements::set_line(const QLineF& line) {
  line_ = line;
  Q_EMIT line_drawn();
  Q_EMIT changed();
}

void Measurements::clear() {
  regions_.clear();
  line_.reset();
  Q_EMIT changed();
}

std::vector<RegionFigures> Measurements::region_figures(const ImageSnapshot& image) const {
  const std::size_t columns = image.view.columns;
  std::vector<RegionFigures> all;
  for (const QRect& drawn : regions_) {
    const QRect region = drawn & whole(image.view);
    const std::vector<float> rows = image.values.download(region.top() * columns, region.height() * columns);
    RegionFigures& figures = all.emplace_back();
    double squares = 0;
    for (int y = 0; y < region.height(); ++y) {
      for (int x = region.left(); x <= region.right(); ++x) {
        const double value = rows[y * columns + x];
        const double step = value - figures.mean;
        figures.mean += step / ++figures.pixels;
        squares += step * (value - figures.mean);
      }
    }
    if (figures.pixels > 1) figures.deviation = std::sqrt(squares / (figures.pixels - 1));
  }
  return all;
}

std::vector<QPointF> Measurements::profile(const ImageSnapshot& image) const {
  const ViewGeometry& view = image.view;
  const QLineF line = line_.value_or(QLineF(0.5, view.rows / 2.0, view.columns - 0.5, view.rows / 2.0));
  const double length_mm = std::hypot(view.column_mm() * line.dx(), view.row_mm() * line.dy());
  const int steps = std::max(1, qRound(std::max(std::abs(line.dx()), std::abs(line.dy()))));
  const std::vector<float> values = image.values.download();
  std::vector<QPointF> points;
  for (int step = 0; step <= steps; ++step) {
    const QPointF at = line.pointAt(static_cast<double>(step) / steps);
    const QPoint pixel(static_cast<int>(std::floor(at.x())), static_cast<int>(std::floor(at.y())));
    if (whole(view).contains(pixel))
      points.emplace_back(length_mm * step / steps,
                          values[std::size_t{view.columns} * pixel.y() + pixel.x()]);
  }
  return points;
}

}  // namespace skiagram::ui
