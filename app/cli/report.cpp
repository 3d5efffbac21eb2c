#include "app/cli/report.hpp"

#include <fmt/format.h>

#include "engine/analysis/exposure_report.hpp"

namespace skiagram::cli {
namespace {

using Json = nlohmann::ordered_json;

template <class Rows>
std::size_t name_width(const Rows& rows) {
  std::size_t width = 5;
  for (const auto& row : rows) width = std::max(width, row.name.size());
  return width;
}

std::string dose_text(const std::vector<DoseRow>& rows, const std::string& unit, double photons) {
  const std::size_t width = name_width(rows);
  std::string text =
      fmt::format("\n{:<{}}  {:>10}  {:>20}  {:>8}\n", "Body", width, "Mass, g", "Dose, " + unit, "Error, %");
  for (const DoseRow& row : rows) {
    text += fmt::format("{:<{}}  {:>10.5g}  {:>20.5g}  {:>8.2g}\n", row.name, width, row.mass_g,
                        row.dose_mgy().mean * photons, 100 * row.dose_mgy().relative_error());
  }
  return rows.empty() ? "" : text;
}

std::string meter_text(const std::vector<MeterReading>& meters, const std::string& unit, double photons) {
  const std::size_t width = name_width(meters);
  std::string text = fmt::format("\n{:<{}}  {:>25}  {:>8}  {:>10}  {:>12}\n", "Meter", width,
                                 "Air kerma, " + unit, "Error, %", "Primary, %", "Energy, keV");
  for (const MeterReading& meter : meters) {
    const double kerma = meter.kerma_mgy.mean;
    text += fmt::format("{:<{}}  {:>25.5g}  {:>8.2g}  {:>10.1f}  {:>12.5g}\n", meter.name, width,
                        kerma * photons, 100 * meter.kerma_mgy.relative_error(),
                        kerma > 0 ? 100 * meter.primary_kerma_mgy.mean / kerma : 0,
                        meter.energy_kev.mean * photons);
  }
  return meters.empty() ? "" : text;
}

Json dose_json(const DoseRow& row, double photons) {
  return {{"name", row.name},
          {"mass_g", row.mass_g},
          {"energy_kev", row.energy_kev.mean * photons},
          {"energy_error_kev", row.energy_kev.error * photons},
          {"dose_mgy", row.dose_mgy().mean * photons},
          {"dose_error_mgy", row.dose_mgy().error * photons}};
}

Json dose_json(const std::vector<DoseRow>& rows, double photons) {
  Json list = Json::array();
  for (const DoseRow& row : rows) list.push_back(dose_json(row, photons));
  return list;
}

}  // namespace

void report_exposure(const Scene& scene, Reply& reply) {
  if (scene.is_scaled()) reply.text += "\n";
  for (const auto& [key, label, value, unit] : exposure_figures(scene)) {
    reply.json["exposure"][key] = value.mean;
    reply.text +=
        fmt::format("{:<24}{:>11.4g} {}{}\n", label, value.mean, unit,
                    value.error > 0 ? fmt::format(", error {:.2g} %", 100 * value.relative_error()) : "");
  }
}

void report_doses(const Scene& scene, const Outcome& outcome, bool with_text, Reply& reply) {
  const double photons = scene.photons();
  const std::string unit = scene.is_scaled() ? "mGy" : "mGy per photon";
  reply.json["photons"] = photons;
  const ViewRange views = view_range(scene.project.scan);
  if (scene.is_scaled() && views.count() < view_count(scene.project.scan))
    reply.text += fmt::format("\nThat is the whole scan's exposure. Doses are for views {} to {} alone.\n",
                              views.first, views.end - 1);
  if (const auto& table = outcome.table) {
    reply.json["dose_by_material"] = dose_json(table->materials, photons);
    reply.json["dose_by_body"] = dose_json(table->bodies, photons);
    if (with_text) reply.text += dose_text(table->bodies, unit, photons);
    if (const auto& gland = table->glandular) {
      reply.json["mean_glandular_dose"] = dose_json(*gland, photons);
      reply.text +=
          fmt::format("\nMean glandular dose: {:.5g} {}, error {:.2g} %.\n", gland->dose_mgy().mean * photons,
                      unit, 100 * gland->dose_mgy().relative_error());
    }
  }
  reply.text += meter_text(outcome.meters, unit, photons);
  for (const MeterReading& meter : outcome.meters) {
    reply.json["meters"].push_back({{"name", meter.name},
                                    {"air_kerma_mgy", meter.kerma_mgy.mean * photons},
                                    {"air_kerma_error_mgy", meter.kerma_mgy.error * photons},
                                    {"primary_air_kerma_mgy", meter.primary_kerma_mgy.mean * photons},
                                    {"energy_kev", meter.energy_kev.mean * photons},
                                    {"energy_error_kev", meter.energy_kev.error * photons}});
  }
}

}  // namespace skiagram::cli
