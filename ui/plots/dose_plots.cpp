#include "ui/plots/dose_plots.hpp"

#include "engine/analysis/pictures.hpp"
#include "engine/core/text.hpp"
#include "ui/support/colour_map.hpp"
#include "ui/support/latest_job.hpp"
#include "ui/support/overlay.hpp"
#include "ui/support/text.hpp"
#include "ui/support/theme.hpp"

namespace skiagram::ui {
namespace {

class SkinView final : public QWidget {
 public:
  explicit SkinView(Simulation& simulation) {
    connect(&simulation, &Simulation::dose_changed, this, [this, &simulation] {
      job_.start(
          [dose = simulation.dose()] {
            return std::pair{dose, dose && dose->skin ? sides_of(*dose->skin) : std::vector<QImage>{}};
          },
          [this](auto drawn) {
            std::tie(dose_, sides_) = std::move(drawn);
            update();
          });
    });
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.fillRect(rect(), kCanvas);
    painter.setPen(kCanvasText);
    if (sides_.empty() || !dose_->skin) {
      painter.drawText(rect(), Qt::AlignCenter, "No skin dose yet.");
      return;
    }
    const double line = fontMetrics().height();
    QSizeF all;
    for (const QImage& side : sides_)
      all = {std::max(all.width(), 0.0) + side.width() + 8, std::max<double>(all.height(), side.height())};
    const double scale = std::min(width() / all.width(), (height() - 2 * line - 24) / all.height());
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    double x = (width() - scale * all.width()) / 2;
    for (std::size_t i = 0; i < sides_.size(); x += scale * (sides_[i++].width() + 8)) {
      painter.drawText(QRectF(x, 2, scale * sides_[i].width(), line), Qt::AlignCenter | Qt::TextDontClip,
                       kSkinSides.at(i).name);
      painter.drawImage(QRectF(QPointF(x, line + 4), QSizeF(sides_[i].size()) * scale), sides_[i]);
    }
    const QStringList peak = qt(format_si(dose_->skin->peak_mgy.mean / 1000, "Gy")).split(' ');
    draw_colour_bar(painter, rect(), {ColourMap::heat, {0, peak[0].toFloat()}}, peak[1] + dose_->per());
  }

 private:
  static std::vector<QImage> sides_of(const SkinDose& skin) {
    std::vector<QImage> sides;
    for (const auto& [name, from] : kSkinSides) {
      const Picture picture = skin_picture(skin, from);
      const auto columns = static_cast<int>(picture.columns);
      sides.push_back(QImage(picture.pixels.front().data(), columns, static_cast<int>(picture.rows),
                             qsizetype{3} * columns, QImage::Format_RGB888)
                          .copy());
    }
    return sides;
  }

  std::shared_ptr<const DoseSnapshot> dose_;
  std::vector<QImage> sides_;
  LatestJob job_;
};

}  // namespace

Plot* make_histogram_plot(Simulation& simulation) {
  auto* plot = new Plot;
  const auto refresh = [plot, &simulation] {
    const auto& dose = simulation.dose();
    Chart chart{.x_title = QString("Dose, mGy") + (dose ? dose->per() : ""),
                .y_title = "Volume, %",
                .note = "This needs a dose grid, and dose by material."};
    if (!dose) chart.note = "No dose yet.";
    for (const DoseRow* row :
         dose && dose->table ? rows_to_plot(*dose->table) : std::vector<const DoseRow*>{}) {
      Series series{qt(row->short_name()), to_colour(series_colour(chart.series.size())), {}};
      for (const auto& [mgy, percent] : row->histogram_curve()) series.points.emplace_back(mgy, percent);
      chart.series.push_back(std::move(series));
    }
    plot->show_chart(std::move(chart));
  };
  refresh();
  QObject::connect(&simulation, &Simulation::dose_changed, plot, refresh);
  return plot;
}

QWidget* make_skin_view(Simulation& simulation) {
  return new SkinView(simulation);
}

}  // namespace skiagram::ui
