#include "ui/image/image_view.hpp"

#include <QMouseEvent>
#include <QOpenGLContext>
#include <QPainter>
#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/core/errors.hpp"
#include "ui/support/overlay.hpp"

namespace skiagram::ui {
namespace {

QString unit_of(ImageQuantity quantity) {
  if (quantity == ImageQuantity::relative_error) return "relative standard error";
  return quantity == ImageQuantity::over_primary ? "scatter / primary" : "keV/mm² per photon";
}

}  // namespace

ImageView::ImageView() {
  setMouseTracking(true);
  setMinimumSize(220, 180);
  new Overlay(this, [this](QPainter& painter) { draw_overlay(painter); });
}

ImageView::~ImageView() {
  if (context() != nullptr) context()->disconnect(this);
  release_gl();
}

void ImageView::show_image(std::shared_ptr<const ImageSnapshot> image) {
  if (!image || !image_ || image->choice != image_->choice) chosen_range_.reset();
  image_ = std::move(image);
  texture_is_current_ = false;
  update();
}

void ImageView::set_notice(const QString& notice) {
  if (std::exchange(notice_, notice) != notice) update();
}

void ImageView::set_logarithmic(bool logarithmic) {
  logarithmic_ = logarithmic;
  chosen_range_.reset();
  update();
}

void ImageView::fit() {
  zoom_ = 1;
  pan_ = {};
  chosen_range_.reset();
  update();
}

void ImageView::initializeGL() {
  renderer_ = std::make_unique<ImageRenderer>();
  texture_ = std::make_unique<ImageTexture>();
  texture_is_current_ = false;
  connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &ImageView::release_gl);
}

void ImageView::release_gl() {
  makeCurrent();
  texture_.reset();
  renderer_.reset();
  doneCurrent();
}

Shading ImageView::shading() const {
  const bool is_signal = image_->choice.quantity == ImageQuantity::mean;
  const bool logarithmic = is_signal && logarithmic_;
  const DisplayRange automatic{is_signal ? image_->range.low : 0, image_->range.high};
  return {is_signal ? ColourMap::radiograph : ColourMap::heat, chosen_range_.value_or(automatic),
          logarithmic};
}

QRectF ImageView::picture_area() const {
  return QRectF(rect()).adjusted(0, 0, 0, -fontMetrics().height() - 17);
}

QRectF ImageView::image_rect() const {
  const ViewGeometry& view = image_->view;
  const QSizeF mm(view.columns * length(view.column_step), view.rows * length(view.row_step));
  QRectF placed({}, mm.scaled(picture_area().size() - QSizeF(8, 8), Qt::KeepAspectRatio) * zoom_);
  placed.moveCenter(picture_area().center() + pan_);
  return placed;
}

QString ImageView::probe_text() const {
  const QRectF placed = image_rect();
  if (!mouse_ || !placed.contains(*mouse_)) return {};
  const ViewGeometry& view = image_->view;
  const auto column =
      std::min(static_cast<std::uint32_t>((mouse_->x() - placed.left()) / placed.width() * view.columns),
               view.columns - 1);
  const auto row =
      std::min(static_cast<std::uint32_t>((placed.bottom() - mouse_->y()) / placed.height() * view.rows),
               view.rows - 1);
  return QString("Pixel %1, %2:  %3")
      .arg(column)
      .arg(row)
      .arg(image_->values.download(std::size_t{row} * view.columns + column, 1)[0], 0, 'g', 4);
}

void ImageView::paintGL() {
  probe_.clear();
  renderer_->clear();
  try {
    if (image_) {
      if (!std::exchange(texture_is_current_, true)) {
        texture_->fill(image_->values, static_cast<int>(image_->view.columns),
                       static_cast<int>(image_->view.rows));
      }
      renderer_->draw(*texture_, image_rect(), picture_area(), size(), shading(),
                      notice_.isEmpty() ? 1 : 0.4F);
      probe_ = probe_text();
    }
  } catch (const RunError&) {
    // The card is lost, which the worker reports.
    image_.reset();
  }
}

void ImageView::draw_overlay(QPainter& painter) const {
  if (image_) draw_colour_bar(painter, rect(), shading(), unit_of(image_->choice.quantity));
  draw_badge(painter, picture_area(), Qt::AlignLeft | Qt::AlignBottom, probe_);
  draw_badge(painter, picture_area(), Qt::AlignCenter, notice_);
}

void ImageView::wheelEvent(QWheelEvent* event) {
  const double zoom = std::clamp(zoom_ * std::exp2(event->angleDelta().y() / 360.0), 1.0, 256.0);
  const QPointF pointer = event->position() - picture_area().center();
  pan_ = zoom == 1 ? QPointF() : pointer + (pan_ - pointer) * (zoom / zoom_);
  zoom_ = zoom;
  update();
}

void ImageView::mousePressEvent(QMouseEvent* event) {
  mouse_ = event->position();
}

void ImageView::mouseMoveEvent(QMouseEvent* event) {
  const QPointF moved = event->position() - mouse_.value_or(event->position());
  mouse_ = event->position();
  if (event->buttons().testFlag(Qt::LeftButton)) pan_ += moved;
  if (event->buttons().testFlag(Qt::RightButton) && image_ && image_->range.high > 0) {
    const double middle = 0.5 + moved.y() / 300;
    const double half = 0.5 * std::exp2(moved.x() / 200);
    chosen_range_ = {static_cast<float>(shading().value_at(middle - half)),
                     static_cast<float>(shading().value_at(middle + half))};
  }
  update();
}

void ImageView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
  fit();
}

void ImageView::leaveEvent(QEvent* /*event*/) {
  mouse_.reset();
  update();
}

}  // namespace skiagram::ui
