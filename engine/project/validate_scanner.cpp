#include "engine/project/validate_scanner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "engine/project/scan_plan.hpp"
#include "engine/project/scanner_schema.hpp"

namespace skiagram {
namespace {

bool strictly_ascends(const Numbers& values) {
  return std::ranges::adjacent_find(values, std::greater_equal{}) == values.end();
}

void check_curve(const Numbers& places, const std::string& places_key, const Numbers& values,
                 const std::string& values_key, Findings& findings) {
  findings.require(!places.empty() && strictly_ascends(places), places_key,
                   "The list is empty or out of order. List each value once, from the lowest up.");
  findings.require(places.size() == values.size(), values_key,
                   fmt::format("There are {} values for the {} of {}. Give one for each.", values.size(),
                               places.size(), places_key));
}

void check_spectrum_table(const Source& source, Findings& findings) {
  const std::size_t energies = source.energies_kev.size();
  const std::size_t weights = source.weights.size();
  findings.require(
      energies == weights || energies == weights + 1, "source.weights",
      fmt::format("There are {} energies and {} weights. Give as many of each for lines, or one more "
                  "energy for bins.",
                  energies, weights));
  findings.require(std::ranges::is_sorted(source.energies_kev), "source.energies_kev",
                   "The energies are out of order. List them from the lowest up.");
  findings.require(std::ranges::any_of(source.weights, [](double weight) { return weight > 0; }),
                   "source.weights", "The spectrum holds no photons. Give at least one weight above zero.");
}

void check_source(const Source& source, Findings& findings) {
  findings.require(length(to_vec3(source.direction)) > 1e-12, "source.direction",
                   "The direction has no length. Give one such as [0, 1, 0].");
  findings.require(source.field != FieldKind::angles || source.field_deg[1] <= 180, "source.field_deg",
                   "The second angle is above 180 degrees. [360, 180] is the whole sphere.");
  findings.require(source.spectrum != SpectrumKind::file || !source.file.empty(), "source.file",
                   "Name the spectrum's file.");
  if (source.spectrum == SpectrumKind::table) check_spectrum_table(source, findings);
  if (source.spectrum != SpectrumKind::tube) return;
  const std::string fault = voltage_fault(source.anode, source.kv);
  findings.require(fault.empty(), "source.kv", fault);
}

void check_bowtie(const Bowtie& bowtie, Findings& findings) {
  if (bowtie.kind == BowtieKind::thickness)
    check_curve(bowtie.angles_deg, "bowtie.angles_deg", bowtie.thickness_mm, "bowtie.thickness_mm", findings);
  if (bowtie.kind == BowtieKind::measured)
    check_curve(bowtie.angles_deg, "bowtie.angles_deg", bowtie.relative_kerma, "bowtie.relative_kerma",
                findings);
  findings.require(bowtie.kind != BowtieKind::cylinder || bowtie.edge_mm >= bowtie.center_mm,
                   "bowtie.edge_mm", "The edge is thinner than the centre. Give at least center_mm.");
  findings.require(bowtie.kind != BowtieKind::file || !bowtie.file.empty(), "bowtie.file",
                   "Name the profile's file.");
}

void check_detector(const Project& project, Findings& findings) {
  const Panel& panel = project.detector;
  const Sensor& sensor = project.sensor;
  const double radius = panel.radius_mm > 0 ? panel.radius_mm : panel.distance_mm;
  findings.require(
      !panel.curved || panel.size_mm[0] / 2 + std::abs(panel.offset_mm[0]) < radius * std::numbers::pi / 2,
      "detector.size_mm",
      "The arc reaches 90 degrees from the central ray. Make it narrower, or its radius larger.");
  findings.require(
      project.grid.kind == GridKind::none || project.grid.strip_mm * project.grid.strips_per_cm < 9,
      "grid.strip_mm", "The strips leave almost no gaps. Make them thinner, or fewer to the cm.");
  const double pitch = std::min(panel.size_mm[0] / static_cast<double>(panel.pixels[0]),
                                panel.size_mm[1] / static_cast<double>(panel.pixels[1]));
  findings.require(
      !sensor.has_material() || sensor.blur_mm <= 16 * pitch, "sensor.blur_mm",
      fmt::format("The blur is wider than 16 pixels of {:g} mm. Lessen it, or use larger pixels.", pitch));
  const Numbers& thresholds = sensor.thresholds_kev;
  findings.require(sensor.kind != SensorKind::counting ||
                       (!thresholds.empty() && thresholds.size() <= Sensor::kMostThresholds &&
                        strictly_ascends(thresholds)),
                   "sensor.thresholds_kev", "Give from 1 to 8 different thresholds, from the lowest up.");
  findings.require(
      sensor.kind != SensorKind::mcgpu || sensor.k_edge_and_line_kev[1] <= sensor.k_edge_and_line_kev[0],
      "sensor.k_edge_and_line_kev", "The line is above the edge. Give the edge first.");
}

void check_table_positions(const Project& project, Findings& findings) {
  const Numbers& listed = project.scan.current_at;
  const auto [low, high] = table_travel_mm(project);
  findings.require(low < high, "scan.modulation",
                   "The table does not move in this scan. Give the current by angle or by view.");
  findings.require(low == high || (listed.front() < high && listed.back() > low), "scan.modulation",
                   fmt::format("The currents are for positions from {:g} to {:g} mm, but the source moves "
                               "from {:g} to {:g} mm along the axis. Shift the positions, or the scan.",
                               listed.front(), listed.back(), low, high));
}

void check_drive(const Project& project, Findings& findings) {
  const Scan& scan = project.scan;
  if (scan.modulation == Modulation::angle || scan.modulation == Modulation::position)
    check_curve(scan.current_at, "scan.current_at", scan.current, "scan.current", findings);
  if (scan.modulation == Modulation::position && scan.is_regular() && !scan.current_at.empty())
    check_table_positions(project, findings);
  findings.require(scan.kv.empty() || scan.path != ScanPath::poses || !scan.poses || scan.poses->kv.empty(),
                   "scan.kv", "The list of poses gives the voltages too. Keep one of them.");
  findings.require(scan.modulation != Modulation::view || !scan.current.empty(), "scan.current",
                   "The list is empty. Give at least one current.");
  findings.require(scan.modulation != Modulation::file || !scan.current_file.empty(), "scan.current_file",
                   "Name the file of tube currents.");
  findings.require(
      scan.is_regular() || (scan.modulation != Modulation::angle && scan.modulation != Modulation::position),
      "scan.modulation", "These views have no common axis. Give the current by view.");
  findings.require(
      scan.kv.empty() || project.source.spectrum == SpectrumKind::tube, "scan.kv",
      R"(Only the tube model has a voltage. Set source.spectrum to "tube", or empty this list.)");
  for (const double kv : scan.kv) {
    const std::string fault = voltage_fault(project.source.anode, kv);
    findings.require(fault.empty(), "scan.kv", fault);
    if (!fault.empty()) return;
  }
}

void check_scan(const Project& project, Findings& findings) {
  const Scan& scan = project.scan;
  findings.require(length(to_vec3(scan.axis)) > 1e-12, "scan.axis",
                   "The axis has no length. Give one such as [0, 0, 1].");
  if (scan.path == ScanPath::single) return;
  check_drive(project, findings);
  if (scan.path == ScanPath::c_arm) {
    findings.require(!scan.primary_deg.empty(), "scan.primary_deg",
                     "The list is empty. Give at least one angle.");
    findings.require(scan.secondary_deg.size() == 1 || scan.secondary_deg.size() == scan.primary_deg.size(),
                     "scan.secondary_deg", "Give one angle, or one for each of primary_deg.");
  }
  if (scan.path == ScanPath::poses && !scan.poses) {
    findings.require(!scan.poses_file.empty(), "scan.poses_file", "Name the file of poses.");
    return;
  }
  const std::int64_t views = view_count(scan);
  const std::int64_t last = scan.last_view < 0 ? views - 1 : scan.last_view;
  findings.require(views <= kMostViews, "scan.views",
                   fmt::format("The scan has {} views, and the limit is {}. Split it.", views, kMostViews));
  findings.require(last < views, "scan.last_view",
                   fmt::format("The scan's last view is {}. Give that or less.", views - 1));
  findings.require(scan.first_view <= last, "scan.first_view",
                   fmt::format("No view is left. Give {} or less.", last));
}

void check_events(const Project& project, Findings& findings) {
  const Scan& scan = project.scan;
  const bool is_read = scan.path != ScanPath::poses || scan.poses;
  const bool has_events = scan.path == ScanPath::poses && scan.poses && !scan.poses->events.empty();
  findings.require(
      project.exposure.scale != ExposureScale::events || !is_read || has_events, "exposure.scale",
      R"(There are no events to scale to. Set scan.path to "poses", with a file that has a column air_kerma_mgy.)");
  findings.require(!has_events || project.exposure.scale == ExposureScale::events, "exposure.scale",
                   R"(The list gives the air kerma of each event. Choose "events", or remove that column.)");
  findings.require(!has_events || scan.modulation == Modulation::none, "scan.modulation",
                   R"(Each event's air kerma decides its charge. Choose "none".)");
}

}  // namespace

std::string voltage_fault(Anode anode, double kv) {
  const double highest = anode == Anode::tungsten ? 300 : 50;
  if (kv >= 20 && kv <= highest) return "";
  return fmt::format(
      R"(The tube model covers 20 to {:g} kV for this anode. For {:g} kV, import a spectrum: set )"
      R"(source.spectrum to "file".)",
      highest, kv);
}

void check_scanner(const Project& project, Findings& findings) {
  check_source(project.source, findings);
  check_bowtie(project.bowtie, findings);
  check_detector(project, findings);
  check_scan(project, findings);
  check_events(project, findings);
  findings.require(!project.run.whole_exposure || project.exposure.scale != ExposureScale::photon,
                   "run.whole_exposure", "There is no exposure to follow. Set exposure.scale.");
  findings.require(!project.exposure.wants_ctdi() || project.scan.turns() ||
                       (project.scan.path == ScanPath::single && project.scan.blur_deg == 360),
                   project.exposure.scale == ExposureScale::ctdi_vol ? "exposure.scale" : "exposure.ctdi",
                   "CTDI needs a scan that turns. Choose one, or do without CTDI.");
}

}  // namespace skiagram
