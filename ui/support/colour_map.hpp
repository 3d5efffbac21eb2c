#pragma once

#include <QColor>
#include <QRectF>
#include <QString>
#include <cstdint>

#include "engine/analysis/colours.hpp"
#include "engine/analysis/display_range.hpp"

class QPainter;

namespace skiagram::ui {

enum class ColourMap : std::uint8_t { radiograph, grey, heat, diverging };

inline QColor to_colour(Rgb rgb) {
  return {rgb[0], rgb[1], rgb[2]};
}

// `level` runs from 0 to 1.
QColor colour_at(ColourMap map, double level);

// How values become colours.
struct Shading {
  ColourMap map = ColourMap::radiograph;
  DisplayRange range;
  bool logarithmic = false;

  double level_of(double value) const;
  double value_at(double level) const;
};

// A level bar along the bottom of `area`, with its ends' values and a caption.
void draw_colour_bar(QPainter& painter, const QRectF& area, const Shading& shading, const QString& caption);

// Text on a dark pill, which reads over any picture.
void draw_badge(QPainter& painter, const QRectF& area, Qt::Alignment where, const QString& text,
                QColor colour = {});

}  // namespace skiagram::ui
