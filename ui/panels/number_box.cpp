#include "ui/panels/number_box.hpp"

#include <QApplication>
#include <QKeyEvent>
#include <QPainter>
#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/core/text.hpp"
#include "ui/support/text.hpp"
#include "ui/support/theme.hpp"

namespace skiagram::ui {

NumberBox::NumberBox(const Field& field)
    : range_(field.range),
      automatic_(field.automatic),
      whole_(field.type == FieldType::integer || field.type == FieldType::integers),
      is_position_(field.range.low < 0 && !field.unit().empty()),
      expectation_(QString("Give a %1number from %2 to %3.")
                       .arg(whole_ ? "whole " : "")
                       .arg(range_.low)
                       .arg(range_.high)) {
  setAlignment(Qt::AlignCenter);
  setCursor(Qt::SizeHorCursor);
  setFocusPolicy(Qt::TabFocus);
  setMinimumWidth(48);
  connect(this, &QLineEdit::editingFinished, this, &NumberBox::commit_text);
}

void NumberBox::set_value(double value) {
  value_ = value;
  const bool is_round_and_long = std::abs(value) >= 1e6 && std::fmod(value, 1e4) == 0;
  setText(whole_ && !is_round_and_long
              ? QString::number(value, 'f', 0)
              : QString::number(value, 'g', 6).replace("e+0", "e").replace("e+", "e"));
  if (value == automatic_) setText("auto");
  setCursorPosition(0);
}

// Positions and angles move evenly; sizes move in proportion.
double NumberBox::step_near(double value) const {
  const double proportional =
      std::pow(10, std::floor(std::log10(std::abs(value) > 0 ? std::abs(value) / 20 : 0.01)));
  if (whole_) return std::max(proportional, 1.0);
  return is_position_ ? std::max(proportional, 1.0) : proportional;
}

void NumberBox::step_from(double start, double steps) {
  const bool fine = QApplication::keyboardModifiers().testFlag(Qt::ShiftModifier) && !whole_;
  const double step = step_near(start) / (fine ? 10 : 1);
  // Through text, so that the file gets 0.3 and not 0.30000000000000004.
  const double next =
      QString::number((std::round(start / step) + std::round(steps)) * step, 'g', 12).toDouble();
  if (std::clamp(next, range_.low, range_.high) == value_) return;
  set_value(std::clamp(next, range_.low, range_.high));
  Q_EMIT edited();
}

void NumberBox::commit_text() {
  if (!isModified()) return;
  const std::string word = lower_case(text().trimmed().toStdString());
  const std::optional<double> typed = word.empty() || word == "auto" ? automatic_ : parse_number(word);
  const bool valid =
      typed && *typed >= range_.low && *typed <= range_.high && (!whole_ || *typed == std::floor(*typed));
  const QString hint = text().contains(',') ? " Use a point for decimals." : "";
  set_value(valid ? *typed : value_);
  if (valid) {
    Q_EMIT edited();
  } else {
    Q_EMIT rejected(expectation_ + hint);
  }
}

void NumberBox::paintEvent(QPaintEvent* event) {
  QLineEdit::paintEvent(event);
  // Only a range that a slider could span is worth drawing.
  if (range_.high - range_.low > 1000) return;
  const auto place = [this](double value) {
    return 2 + (width() - 4) * (value - range_.low) / (range_.high - range_.low);
  };
  const double start = place(std::max(range_.low, 0.0));
  QPainter(this).fillRect(QRectF(start, height() - 4, place(value_) - start, 2).normalized(), kAccent);
}

void NumberBox::mousePressEvent(QMouseEvent* event) {
  if (hasFocus() || event->button() != Qt::LeftButton) {
    QLineEdit::mousePressEvent(event);
  } else {
    drag_ = {event->position().x(), value_, false};
  }
}

void NumberBox::mouseMoveEvent(QMouseEvent* event) {
  if (!drag_) {
    QLineEdit::mouseMoveEvent(event);
    return;
  }
  const double pixels = event->position().x() - drag_->start_x;
  if (!drag_->moved && std::abs(pixels) < 4) return;
  const double start = drag_->start_value;
  if (!std::exchange(drag_->moved, true)) Q_EMIT drag_started();
  step_from(start, pixels / 2);
}

void NumberBox::mouseReleaseEvent(QMouseEvent* event) {
  const std::optional<Drag> drag = std::exchange(drag_, std::nullopt);
  if (!drag) {
    QLineEdit::mouseReleaseEvent(event);
  } else if (drag->moved) {
    Q_EMIT drag_ended();
  } else {
    setFocus();
    selectAll();
  }
}

void NumberBox::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down) {
    step_from(value_, event->key() == Qt::Key_Up ? 1 : -1);
    return;
  }
  if (event->key() == Qt::Key_Escape) set_value(value_);
  QLineEdit::keyPressEvent(event);
  // Gives Undo and dragging back to the window.
  if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter || event->key() == Qt::Key_Escape)
    clearFocus();
}

}  // namespace skiagram::ui
