#include "engine/io/export/pdf_report.hpp"

#include <fmt/format.h>

#include "engine/analysis/display_range.hpp"
#include "engine/core/text.hpp"
#include "engine/core/version.hpp"
#include "engine/io/export/pdf_pages.hpp"
#include "engine/io/export/report_text.hpp"
#include "engine/io/export/result_images.hpp"

namespace skiagram {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::string number(double value) {
  return std::abs(value) >= 1000 && std::abs(value) < 1e7 ? fmt::format("{:.0f}", value)
                                                          : fmt::format("{:.4g}", value);
}

std::string error_of(Estimate value) {
  return value.error > 0 ? fmt::format("{:.2f}", 100 * value.relative_error()) : "–";
}

template <class Colour>
std::vector<Rgb> scale_of(Colour colour_at) {
  std::vector<Rgb> colours(256);
  for (std::size_t i = 0; i < colours.size(); ++i) colours[i] = colour_at(static_cast<double>(i) / 255);
  return colours;
}

void add_figures(PdfPages& pages, const FinishedStudy& study) {
  Rows rows;
  for (const std::vector<Figure>* figures : {&study.patient, &study.exposure}) {
    for (const Figure& figure : *figures)
      rows.push_back({figure.label, number(figure.value.mean), figure.unit, error_of(figure.value)});
  }
  if (study.outcome.table && study.outcome.table->glandular) {
    const Estimate dose = study.outcome.table->glandular->dose_mgy();
    rows.insert(rows.begin(), {"Mean glandular dose", number(dose.mean), study.dose_unit(), error_of(dose)});
  }
  for (const MeterReading& meter : study.outcome.meters)
    rows.push_back({"Air kerma in " + meter.name, number(meter.kerma_mgy.mean), study.dose_unit(),
                    error_of(meter.kerma_mgy)});
  if (rows.empty()) return;
  pages.heading("Figures");
  pages.table({{"", 0.46}, {"Value", 0.18, true}, {"", 0.22}, {"Error, %", 0.14, true}}, rows);
}

void add_organs(PdfPages& pages, const FinishedStudy& study, const DoseTable& table) {
  Rows rows;
  for (const DoseRow& row : table.bodies)
    rows.push_back({row.name + (row.is_cut ? " *" : ""), number(row.mass_g), number(row.dose_mgy().mean),
                    error_of(row.dose_mgy()), row.covered ? fmt::format("{:.0f}", 100 * *row.covered) : "–"});
  pages.heading("Dose by body and organ");
  pages.table({{"", 0.42},
               {"Mass, g", 0.13, true},
               {"Mean, " + study.dose_unit(), 0.19, true},
               {"Error, %", 0.12, true},
               {"Covered, %", 0.14, true}},
              rows);
  pages.paragraph(
      std::string("Covered is the share of the mass that the primary beam reaches in some view.") +
          (std::ranges::any_of(table.bodies, &DoseRow::is_cut)
               ? " * It reaches the edge of the CT, so these figures are for its imaged part."
               : ""),
      true);
}

void add_histograms(PdfPages& pages, const FinishedStudy& study, const DoseTable& table) {
  const std::vector<const DoseRow*> rows = rows_to_plot(table);
  if (rows.empty()) return;
  std::vector<PdfPages::Line> lines;
  lines.reserve(rows.size());
  for (const DoseRow* row : rows) lines.push_back({row->short_name(), row->histogram_curve()});
  pages.heading("Dose-volume histograms", 230);
  pages.plot(lines, "Dose, " + study.dose_unit(), "Volume that gets at least this dose, %");
  pages.paragraph(fmt::format("For at most ten organs, those of the highest dose. The curves are widened by "
                              "the noise of single voxels, which is {:.2g} % on average.",
                              100 * mean_voxel_error(study.outcome.dose_mgy, study.outcome.voxel_masses_g)),
                  true);
}

void add_tissues(PdfPages& pages, const FinishedStudy& study, const TissueDoses& own) {
  std::vector<PdfPages::Column> columns{{"", 0.26}, {"Weight", 0.1, true}};
  Rows rows;
  for (const TissueDose& tissue : own.tissues)
    rows.push_back({tissue.name, fmt::format("{:.3g}", tissue.weight)});
  for (const TissueDoses* doses : {&own, study.other_sex ? &*study.other_sex : nullptr}) {
    if (doses == nullptr) continue;
    columns.insert(
        columns.end(),
        {{fmt::format("{}, {}", doses->sex == Sex::male ? "Male" : "Female", study.dose_unit()), 0.2, true},
         {"Error, %", 0.12, true}});
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const TissueDose& tissue = doses->tissues.at(i);
      if (tissue.name != rows[i][0]) rows[i][0] += " or " + lower_case(tissue.name);
      rows[i].insert(rows[i].end(), {number(tissue.mgy.mean), error_of(tissue.mgy)});
    }
  }
  pages.heading("Tissues of ICRP 103", 200);
  if (!study.other_sex)
    pages.paragraph(fmt::format(
        "These are for the {} phantom only. Effective dose is the mean of both sexes' weighted doses.",
        name_of(own.sex)));
  pages.table(columns, rows);
}

void add_skin(PdfPages& pages, const FinishedStudy& study, const SkinDose& skin) {
  constexpr std::size_t kMostEvents = 25;
  pages.heading("Skin dose", 290);
  std::vector<PdfPages::Captioned> sides;
  sides.reserve(kSkinSides.size());
  for (const auto& [name, from] : kSkinSides) sides.push_back({skin_picture(skin, from), name});
  pages.pictures(sides, 230);
  pages.colour_bar(scale_of([](double level) { return skin_colour(level, 1); }),
                   number(skin.peak_mgy.mean) + " " + study.dose_unit());
  pages.paragraph(fmt::format("The peak is at ({:.0f}, {:.0f}, {:.0f}) mm in the scene.", skin.peak_place.x,
                              skin.peak_place.y, skin.peak_place.z),
                  true);
  std::vector<SkinDose::Share> shares = skin.shares;
  std::ranges::stable_sort(shares, std::greater{}, &SkinDose::Share::share);
  if (shares.size() > kMostEvents + 1) {
    SkinDose::Share rest{fmt::format("The other {}", shares.size() - kMostEvents), 0};
    for (; shares.size() > kMostEvents; shares.pop_back()) rest.share += shares.back().share;
    shares.push_back(rest);
  }
  Rows rows;
  for (const auto& [event, share] : shares)
    rows.push_back({event, fmt::format("{:.1f}", 100 * share), number(share * skin.peak_mgy.mean)});
  pages.table(
      {{"Event", 0.4}, {"Share of the peak, %", 0.3, true}, {"Dose there, " + study.dose_unit(), 0.3, true}},
      rows);
}

void add_dose_slices(PdfPages& pages, const FinishedStudy& study) {
  const Outcome& outcome = study.outcome;
  const EstimateGrid& mgy = outcome.dose_mgy;
  Vec3 moment;
  double energy = 0;
  for (std::size_t voxel = 0; voxel < mgy.means.size(); ++voxel) {
    const double part = double{mgy.means[voxel]} * outcome.voxel_masses_g[voxel];
    moment = moment + (grid_index(voxel, mgy.size).as<double>() + Vec3{0.5, 0.5, 0.5}) * part;
    energy += part;
  }
  if (energy <= 0) return;
  const Vec3 through = outcome.dose_to_world.point(moment / energy);
  const float reference = reference_dose(mgy.means, outcome.voxel_masses_g);
  std::vector<PdfPages::Captioned> slices;
  for (const auto& [axis, name] : {std::pair{2, "Axial"}, {1, "Coronal"}, {0, "Sagittal"}})
    slices.push_back(
        {dose_slice(mgy, outcome.voxel_masses_g, outcome.dose_to_world, reference, axis, through), name});
  pages.heading("Dose", 230);
  pages.pictures(slices, 200);
  pages.colour_bar(scale_of(heat_colour),
                   fmt::format("{} {} and above", number(reference), study.dose_unit()));
  pages.paragraph(
      "Over the density, through the centre of the absorbed energy. The patient's left is at the right of "
      "the first two; the front is at the top of the first and at the left of the third.",
      true);
}

void add_projection(PdfPages& pages, const StoredResult& result, const FinishedStudy& study) {
  const ViewRange views = result.views();
  const std::uint32_t view = views.first + views.count() / 2;
  const Image image = projection_image(result, study, {}, {view, view + 1}).image;
  Picture picture{image.size.x, image.size.y, length(image.to_world.x) * image.size.x,
                  length(image.to_world.y) * image.size.y};
  for (const std::uint8_t grey : radiograph_greys(image.values<float>()))
    picture.pixels.push_back({grey, grey, grey});
  pages.heading("Detector image", std::min(487 * picture.height_mm / picture.width_mm, 220.0) + 50);
  pages.pictures({{picture, fmt::format("View {}{}, on a logarithmic scale", view,
                                        views.count() > 1 ? fmt::format(" of {}", views.count()) : "")}},
                 220);
}

}  // namespace

std::string pdf_report(const StoredResult& result, const FinishedStudy& study) {
  const Outcome& outcome = study.outcome;
  const Progress progress = result.progress();
  PdfPages pages(fmt::format("Skiagram {}. Research software, not for clinical use.", kVersion));
  pages.title(study.project.title.empty() ? "Simulation report" : study.project.title);
  pages.paragraph(fmt::format("Monte Carlo simulation of {} photons in {} view{}, with seed {}. {}",
                              format_count(static_cast<double>(progress.histories)), progress.views,
                              progress.views == 1 ? "" : "s", study.project.run.seed,
                              study.is_scaled() ? "" : "Doses are per source photon."),
                  true);
  if (const std::string part = study.partial_scan_notice(); !part.empty()) pages.notice(part);
  pages.notice(
      "Skiagram is research software. It is not a medical device, and these figures must not be used to "
      "diagnose or treat anyone.");
  add_figures(pages, study);
  if (outcome.skin && !outcome.skin->points.empty()) add_skin(pages, study, *outcome.skin);
  add_dose_slices(pages, study);
  if (outcome.table && !outcome.table->bodies.empty()) {
    if (outcome.table->tissues) add_tissues(pages, study, *outcome.table->tissues);
    add_organs(pages, study, *outcome.table);
    add_histograms(pages, study, *outcome.table);
  }
  add_projection(pages, result, study);
  pages.heading("Set-up");
  pages.table({{"", 0.16}, {"", 0.84}}, set_up_rows(study.project));
  pages.heading("Assumptions");
  for (const std::string& text : assumptions_of(study)) pages.paragraph(text);
  return pages.finish();
}

}  // namespace skiagram
