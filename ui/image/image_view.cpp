#include "ui/image/image_view.hpp"

#include <QBackingStore>
#include <QMouseEvent>
#include <QPaintEngine>
#include <QPainter>
#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/core/errors.hpp"
#include "ui/support/theme.hpp"

namespace skiagram::ui {

ImageView::ImageView(Measurements& measurements)
    : measurements_(&measurements),
      canvas_(new Canvas(this, {.draw = [this] { draw_images(); },
                                .draw_over = [this](QPainter& painter) { draw_overlay(painter); },
                                .release = [this] { release_gl(); }})) {
  setMouseTracking(true);
  setMinimumSize(220, 180);
  grace_.setSingleShot(true);
  grace_.callOnTimeout(canvas_, &Canvas::request_frame);
  connect(&measurements, &Measurements::changed, canvas_, &Canvas::request_frame);
}

// While there are still members to release.
ImageView::~ImageView() {
  canvas_->destroy();
}

void ImageView::show_picture(Picture picture) {
  const bool is_alike = picture.image && picture_.image && picture.image->choice == picture_.image->choice &&
                        picture.unit == picture_.unit &&
                        picture.shading.logarithmic == picture_.shading.logarithmic;
  if (!is_alike) chosen_range_.reset();
  texture_is_current_ = false;
  beside_is_current_ = beside_is_current_ && picture.beside == picture_.beside;
  picture_ = std::move(picture);
  canvas_->request_frame();
}

void ImageView::set_notice(const QString& notice) {
  if (std::exchange(notice_, notice) != notice) canvas_->request_frame();
}

void ImageView::set_behind(bool behind) {
  // The new image usually comes within a frame or two, and should not wait behind one that only adds the
  // mark.
  if (std::exchange(behind_, behind) != behind) grace_.start(behind ? 30 : 0);
}

void ImageView::set_tool(ImageTool tool) {
  tool_ = tool;
  setCursor(tool == ImageTool::pan ? Qt::ArrowCursor : Qt::CrossCursor);
}

void ImageView::fit() {
  zoom_ = 1;
  pan_ = {};
  chosen_range_.reset();
  canvas_->request_frame();
}

void ImageView::release_gl() {
  texture_.release();
  beside_texture_.release();
  renderer_.reset();
  texture_is_current_ = beside_is_current_ = false;
}

Shading ImageView::shading() const {
  Shading shading = picture_.shading;
  shading.range = chosen_range_.value_or(shading.range);
  return shading;
}

QRectF ImageView::area(bool of_beside) const {
  const QRectF whole = QRectF(rect()).adjusted(0, 0, 0, -fontMetrics().height() - 17);
  if (!picture_.beside) return whole;
  return {of_beside ? 0 : whole.width() / 2, 0, whole.width() / 2, whole.height()};
}

QRectF ImageView::placed(const ImageSnapshot& image, const QRectF& within) const {
  const ViewGeometry& view = image.view;
  const QSizeF mm(view.columns * view.column_mm(), view.rows * view.row_mm());
  QRectF place({}, mm.scaled(within.size() - QSizeF(8, 8), Qt::KeepAspectRatio) * zoom_);
  place.moveCenter(within.center() + pan_);
  return place;
}

QTransform ImageView::pixels_to_screen() const {
  const QRectF place = placed(*picture_.image, area());
  const ViewGeometry& view = picture_.image->view;
  return {place.width() / view.columns, 0, 0, -place.height() / view.rows, place.left(), place.bottom()};
}

QString ImageView::probe_text() const {
  if (!mouse_ || !area().contains(*mouse_)) return {};
  const ViewGeometry& view = picture_.image->view;
  const QPointF at = pixels_to_screen().inverted().map(*mouse_);
  const Index3 pixel = floor_indices(Vec3{at.x(), at.y(), 0}.as<float>());
  const Index3 size{view.columns, view.rows, 1};
  if (!within(pixel, size)) return {};
  return QString("Pixel %1, %2:  %3")
      .arg(pixel.x)
      .arg(pixel.y)
      .arg(picture_.image->values.download(flat_index(pixel, size), 1)[0], 0, 'g', 4);
}

// On the screen the canvas covers this widget, so it paints only into screenshots.
void ImageView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  if (painter.paintEngine()->paintDevice() != backingStore()->paintDevice())
    painter.drawImage(QPoint(), canvas_->picture());
}

void ImageView::draw_images() {
  if (!renderer_) renderer_ = std::make_unique<ImageRenderer>();
  grace_.stop();
  probe_.clear();
  renderer_->clear();
  if (!picture_.image) return;
  const auto draw = [this](const ImageSnapshot& image, ImageTexture& texture, bool& is_current,
                           const QRectF& within, float brightness) {
    if (!std::exchange(is_current, true))
      texture.fill(image.values, static_cast<int>(image.view.columns), static_cast<int>(image.view.rows));
    renderer_->draw(texture, placed(image, within), within, size(), shading(), brightness);
  };
  try {
    if (picture_.beside) draw(*picture_.beside, beside_texture_, beside_is_current_, area(true), 1);
    draw(*picture_.image, texture_, texture_is_current_, area(), notice_.isEmpty() ? 1 : 0.4F);
    probe_ = probe_text();
    Q_EMIT drawn(picture_.image->revision);
  } catch (const RunError& lost_card) {
    picture_ = {};
    notice_ = lost_card.what();
  }
}

void ImageView::draw_overlay(QPainter& painter) const {
  if (picture_.image) {
    draw_colour_bar(painter, rect(), shading(), picture_.unit);
    draw_measurements(painter);
    draw_badge(painter, area(), Qt::AlignLeft | Qt::AlignTop,
               picture_.caption + (behind_ ? " · out of date" : ""), behind_ ? kBeamColour : QColor());
  }
  if (picture_.beside) draw_badge(painter, area(true), Qt::AlignLeft | Qt::AlignTop, "Pinned");
  draw_badge(painter, area(), Qt::AlignLeft | Qt::AlignBottom, probe_);
  draw_badge(painter, area(), Qt::AlignCenter, notice_);
}

void ImageView::draw_measurements(QPainter& painter) const {
  const QTransform to_screen = pixels_to_screen();
  painter.save();
  painter.setClipRect(area());
  painter.setBrush(Qt::NoBrush);
  painter.setPen(QPen(QColor(255, 150, 30), 1.6));
  for (int number = 1; const QRect& region : measurements_->regions()) {
    const QRectF shown = to_screen.mapRect(QRectF(region));
    painter.drawRect(shown);
    painter.drawText(shown.topLeft() + QPointF(1, -3), QString::number(number++));
  }
  if (anchor_ && mouse_ && tool_ == ImageTool::region) painter.drawRect(QRectF(*anchor_, *mouse_));
  painter.setPen(QPen(kAccent, 2));
  if (anchor_ && mouse_ && tool_ == ImageTool::profile) {
    painter.drawLine(*anchor_, *mouse_);
  } else if (const auto& line = measurements_->line()) {
    painter.drawLine(to_screen.map(*line));
    painter.drawEllipse(to_screen.map(line->p1()), 3, 3);
  }
  painter.restore();
}

void ImageView::wheelEvent(QWheelEvent* event) {
  const double zoom = std::clamp(zoom_ * std::exp2(event->angleDelta().y() / 360.0), 1.0, 256.0);
  const QPointF pointer = event->position() - area(!area().contains(event->position())).center();
  pan_ = zoom == 1 ? QPointF() : pointer + (pan_ - pointer) * (zoom / zoom_);
  zoom_ = zoom;
  canvas_->request_frame();
}

void ImageView::mousePressEvent(QMouseEvent* event) {
  mouse_ = event->position();
  if (event->button() == Qt::LeftButton && tool_ != ImageTool::pan) anchor_ = mouse_;
}

void ImageView::mouseMoveEvent(QMouseEvent* event) {
  const QPointF moved = event->position() - mouse_.value_or(event->position());
  mouse_ = event->position();
  if (event->buttons().testFlag(Qt::MiddleButton) || (event->buttons().testFlag(Qt::LeftButton) && !anchor_))
    pan_ += moved;
  if (event->buttons().testFlag(Qt::RightButton) && shading().range.high > shading().range.low) {
    const double middle = 0.5 + moved.y() / 300;
    const double half = 0.5 * std::exp2(moved.x() / 200);
    chosen_range_ = {static_cast<float>(shading().value_at(middle - half)),
                     static_cast<float>(shading().value_at(middle + half))};
  }
  canvas_->request_frame();
}

void ImageView::mouseReleaseEvent(QMouseEvent* event) {
  const std::optional<QPointF> anchor = std::exchange(anchor_, std::nullopt);
  if (!anchor || !picture_.image || QLineF(*anchor, event->position()).length() < 3) return;
  const QLineF line = pixels_to_screen().inverted().map(QLineF(*anchor, event->position()));
  if (tool_ == ImageTool::profile) {
    measurements_->set_line(line);
  } else {
    measurements_->add_region(QRectF(line.p1(), line.p2()).normalized().toAlignedRect());
  }
}

void ImageView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
  fit();
}

void ImageView::leaveEvent(QEvent* /*event*/) {
  mouse_.reset();
  canvas_->request_frame();
}

}  // namespace skiagram::ui
