#include "ui/plots/run_plots.hpp"

#include <QHeaderView>
#include <QTimer>
#include <QTreeWidget>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "ui/support/text.hpp"
#include "ui/support/theme.hpp"

namespace skiagram::ui {
namespace {

// Steps of photons per keV, scaled to a total of 100.
Series histogram(const QString& name, QColor colour, const std::vector<double>& counts, double highest_kev,
                 double total) {
  const double width = highest_kev / static_cast<double>(counts.size());
  Series series{name, colour, {}};
  for (double low = 0; const double count : counts) {
    for (const double kev : {low, low + width})
      series.points.emplace_back(kev, total > 0 ? 100 * count / total / width : 0);
    low += width;
  }
  series.points.emplace_back(highest_kev, 0);
  return series;
}

std::vector<double> source_counts(const Spectrum& spectrum) {
  std::vector<double> counts(SpectrumScorer::kBins);
  const double width = spectrum.highest_kev() / SpectrumScorer::kBins;
  for (const auto& [low, high, weight] : spectrum.bins) {
    const std::size_t first = std::min(static_cast<std::size_t>(low / width), counts.size() - 1);
    if (high == low) counts[first] += weight;
    for (std::size_t bin = first; bin < counts.size() && high > low; ++bin) {
      const double start = width * static_cast<double>(bin);
      counts[bin] +=
          weight * std::max(std::min(high, start + width) - std::max(low, start), 0.0) / (high - low);
    }
  }
  return counts;
}

QString quality_text(const Radiation& radiation) {
  const BeamQuality quality = quality_of(radiation.at_one_metre());
  QString text = QString("HVL %1 mm Al\nMean %2 keV")
                     .arg(quality.hvl1_mm_al, 0, 'g', 3)
                     .arg(quality.mean_kev, 0, 'g', 3);
  if (quality.air_kerma_ugy_per_mas > 0)
    text += QString("\n%1 µGy/mAs at 1 m").arg(quality.air_kerma_ugy_per_mas, 0, 'g', 3);
  return text;
}

Series meter_histogram(const MeterReading& meter) {
  std::vector<double> counts(meter.primary_fluence.size());
  for (std::size_t bin = 0; bin < counts.size(); ++bin)
    counts[bin] = meter.primary_fluence[bin].mean + meter.scatter_fluence.at(bin).mean;
  return histogram(qt(meter.name), kAbsorptionColour, counts,
                   meter.bin_kev * static_cast<double>(counts.size()),
                   std::reduce(counts.begin(), counts.end()));
}

Chart spectrum_chart(const Document& document, const Simulation& simulation) {
  Chart chart{"Energy, keV", "% of photons per keV", false, false, {}, "No spectrum yet."};
  if (const auto& scene = simulation.status().scene) {
    const Emitter& emitter = scene->source->emitter(nearest_view(scene->project.scan, simulation.view()));
    const Spectrum& spectrum = emitter.spectrum();
    chart.series.push_back(histogram("Source", kSourceColour, source_counts(spectrum), spectrum.highest_kev(),
                                     spectrum.photons()));
    chart.caption = quality_text(emitter.radiation());
  }
  if (const auto meter = document.selected_in("meters");
      meter && simulation.dose() && *meter < simulation.dose()->meters.size()) {
    chart.series.push_back(meter_histogram(simulation.dose()->meters[*meter]));
    return chart;
  }
  if (!simulation.dose() || simulation.dose()->spectrum.primary.empty()) return chart;
  const DetectedSpectrum& detected = simulation.dose()->spectrum;
  std::vector<double> all;
  std::vector<double> scatter;
  double total = 0;
  for (std::size_t bin = 0; bin < std::min(detected.primary.size(), detected.scatter.size()); ++bin) {
    scatter.push_back(detected.scatter[bin].mean);
    all.push_back(detected.primary[bin].mean + scatter.back());
    total += all.back();
  }
  chart.series.push_back(histogram("Detector", kRayleighColour, all, detected.highest_kev, total));
  chart.series.push_back(histogram("Its scatter", kComptonColour, scatter, detected.highest_kev, total));
  return chart;
}

// Reading the image back takes a moment, so these views follow it ten times a second.
template <class Refresh>
void follow_image(QWidget* view, Simulation& simulation, Measurements& measurements, Refresh refresh) {
  auto* timer = new QTimer(view);
  timer->setSingleShot(true);
  const auto safely = [refresh] {
    try {
      refresh();
    } catch (const RunError& lost_card) {
      qWarning("%s", lost_card.what());
    }
  };
  timer->callOnTimeout(view, safely);
  QObject::connect(&measurements, &Measurements::changed, view, safely);
  QObject::connect(&simulation, &Simulation::image_changed, view, [timer] {
    if (!timer->isActive()) timer->start(100);
  });
  refresh();
}

class RegionTable final : public QTreeWidget, public Tabular {
 public:
  RegionTable() {
    setHeaderLabels({"Region", "Pixels", "Mean", "Deviation", "CNR"});
    headerItem()->setToolTip(4, "The difference from region 1's mean, over region 1's deviation");
    header()->setSectionResizeMode(QHeaderView::Stretch);
    header()->setStretchLastSection(false);
    setRootIsDecorated(false);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  }

  Table table() const override { return rows_; }

  void show_figures(const std::vector<RegionFigures>& regions) {
    clear();
    rows_ = {{"region", "pixels", "mean", "standard deviation", "contrast-to-noise against region 1"}};
    for (const RegionFigures& region : regions) {
      const auto number = static_cast<double>(rows_.size());
      const double contrast = (region.mean - regions[0].mean) / regions[0].deviation;
      const bool has_contrast = number > 1 && std::isfinite(contrast);
      rows_.push_back(
          {number, region.pixels, region.mean, region.deviation, has_contrast ? Cell{contrast} : Cell{""}});
      new QTreeWidgetItem(
          this, {number > 1 ? QString::number(number) : "1 (ref.)", QString::number(region.pixels, 'f', 0),
                 QString::number(region.mean, 'g', 4), QString::number(region.deviation, 'g', 3),
                 has_contrast ? QString::number(contrast, 'g', 3) : "–"});
    }
    if (!regions.empty()) return;
    auto* hint = new QTreeWidgetItem(this, {"Draw regions on the image with the dashed-box tool."});
    hint->setFirstColumnSpanned(true);
    hint->setFlags(Qt::NoItemFlags);
  }

 private:
  Table rows_;
};

}  // namespace

Plot* make_spectrum_plot(Document& document, Simulation& simulation) {
  auto* plot = new Plot;
  // Later than an edit's first image, and once for all that came together.
  auto* timer = new QTimer(plot);
  timer->setSingleShot(true);
  timer->callOnTimeout(
      plot, [plot, &document, &simulation] { plot->show_chart(spectrum_chart(document, simulation)); });
  const auto refresh = [timer] {
    if (!timer->isActive()) timer->start(40);
  };
  for (const auto signal : {&Simulation::scene_changed, &Simulation::dose_changed})
    QObject::connect(&simulation, signal, plot, refresh);
  QObject::connect(&document, &Document::selection_changed, plot, refresh);
  return plot;
}

Plot* make_convergence_plot(Simulation& simulation) {
  auto* plot = new Plot;
  QObject::connect(
      &simulation, &Simulation::status_changed, plot,
      [plot, &simulation, points = std::vector<QPointF>()]() mutable {
        const StatusSnapshot& status = simulation.status();
        const double histories = simulation.image() ? static_cast<double>(simulation.image()->histories) : 0;
        if (simulation.state() == RunState::preparing || (!points.empty() && histories < points.back().x()))
          points.clear();
        if (simulation.state() != RunState::preparing &&
            histories > (points.empty() ? 0 : 1.01 * points.back().x())) {
          points.emplace_back(histories, 100 * status.relative_error);
        }
        Chart chart{
            "Photons", "Mean error, %", true, true, {}, "The error is plotted while the simulation runs."};
        if (points.size() > 1) {
          const QPointF last = points.back();
          chart.series = {{"1 / √N",
                           kSourceColour,
                           {{points[0].x(), last.y() * std::sqrt(last.x() / points[0].x())}, last}},
                          {"Error", kRayleighColour, points}};
        }
        plot->show_chart(chart);
      });
  return plot;
}

Plot* make_profile_plot(Simulation& simulation, Measurements& measurements) {
  auto* plot = new Plot;
  follow_image(plot, simulation, measurements, [plot, &simulation, &measurements] {
    Chart chart{"Distance, mm", "", false, false, {}, "No image yet."};
    if (const auto& image = simulation.image()) {
      chart.y_title = qt(image->unit);
      chart.series = {{measurements.line() ? "Along the line" : "Middle row", kRayleighColour,
                       measurements.profile(*image)}};
    }
    plot->show_chart(chart);
  });
  return plot;
}

QWidget* make_region_table(Simulation& simulation, Measurements& measurements) {
  auto* table = new RegionTable;
  follow_image(table, simulation, measurements, [table, &simulation, &measurements] {
    table->show_figures(simulation.image() ? measurements.region_figures(*simulation.image())
                                           : std::vector<RegionFigures>{});
  });
  return table;
}

}  // namespace skiagram::ui
