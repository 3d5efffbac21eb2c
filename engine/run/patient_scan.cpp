#include "engine/run/patient_scan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/io/project_file.hpp"
#include "engine/project/builtin_phantom.hpp"
#include "engine/project/scan_plan.hpp"
#include "engine/run/ct_preset.hpp"

namespace skiagram {
namespace {

constexpr double kPenumbraMm = 3;  // the preset's beam is this much wider than its collimation
constexpr std::string_view kNoteStart = "The scan is a helix";

std::array<double, 3> rounded(Vec3 v, double step) {
  return {std::round(v.x / step) * step + 0.0, std::round(v.y / step) * step + 0.0,
          std::round(v.z / step) * step + 0.0};
}

// In the body's own coordinates, towards the head.
Vec3 own_axis(const LoadedBody& loaded) {
  const Vec3 heading = loaded.acquisition.value_or(Acquisition{}).heading;
  // Reformatted slices say nothing of the gantry.
  return std::abs(heading.z) < 0.8 ? Vec3{0, 0, 1} : heading * std::copysign(1, heading.z);
}

// Where the top of the gantry is, for the patient.
Vec3 upward(const std::string& position) {
  if (position.ends_with("DR")) return {1, 0, 0};
  if (position.ends_with("DL")) return {-1, 0, 0};
  return {0, position.ends_with('P') ? 1.0 : -1.0, 0};
}

void modulate(Scan& scan, const std::vector<Acquisition::Current>& currents, const Frame& file_to_world,
              double margin_mm) {
  std::map<double, double> by_place;
  for (const auto& [place, ma] : currents)
    by_place[std::round(100 * dot(file_to_world.point(place), to_vec3(scan.axis))) / 100] = ma;
  if (std::ranges::adjacent_find(currents, std::not_equal_to{}, &Acquisition::Current::ma) == currents.end())
    return;
  by_place.emplace(std::floor(by_place.begin()->first - margin_mm), by_place.begin()->second);
  by_place.emplace(std::ceil(by_place.rbegin()->first + margin_mm), by_place.rbegin()->second);
  scan.modulation = Modulation::position;
  scan.current_at.clear();
  scan.current.clear();
  for (const auto& [place, ma] : by_place) {
    scan.current_at.push_back(place);
    scan.current.push_back(ma);
  }
}

std::string notes_on(const Project& project, const Acquisition& given, double imaged_mm) {
  const Scan& scan = project.scan;
  return fmt::format(
      "{} at a pitch of {:.3g}, {} the head, over {:.0f} mm and half a turn more at each end for "
      "over-ranging. It starts with the tube at the top of the gantry. {} "
      "The filter, the bowtie and a penumbra of {:g} mm are those of the CT preset, a 64-row scanner with "
      "its large bowtie, and not this scanner's. "
      "The isocentre is in the middle of the image{}. There is no couch but what the image shows.",
      kNoteStart, given.pitch.value_or(1), scan.feed_mm > 0 ? "towards" : "away from", imaged_mm,
      scan.modulation == Modulation::none
          ? "The current is constant."
          : "The current follows the slices' tags, and does not vary within a turn.",
      kPenumbraMm,
      std::abs(scan.axis[2]) < 0.9999 ? ", and the table moves square to the tilted slices" : "");
}

}  // namespace

Acquisition acquisition_of(const LoadedBody& loaded) {
  Acquisition found = loaded.acquisition.value_or(Acquisition{});
  if (found.is_head && !found.ctdi_phantom) found.ctdi_phantom = CtdiPhantom::head;
  return found;
}

std::array<double, 2> extent_along_scan_mm(const Body& body, const LoadedBody& loaded) {
  const Frame box = own_frame(body, loaded);
  const Vec3 axis = own_axis(loaded);
  const double half = std::abs(dot(box.x, axis)) + std::abs(dot(box.y, axis)) + std::abs(dot(box.z, axis));
  return {-half, half};
}

std::optional<double> tagged_ctdi_vol_mgy(const Body& body, const LoadedBody& loaded,
                                          std::array<double, 2> range_mm) {
  const Vec3 centre = centre_in_file(body, loaded);
  const Vec3 axis = own_axis(loaded);
  return acquisition_of(loaded).mean_ctdi_vol_mgy([&](Vec3 place) {
    const double along = dot(place - centre, axis);
    return along >= range_mm[0] && along <= range_mm[1];
  });
}

Project with_ct_scan(Project project, std::size_t number, const LoadedBody& loaded, const Acquisition& given,
                     std::array<double, 2> range_mm) {
  const Body& body = project.bodies.at(number);
  const Project preset = parse_project(kCtPreset, "ct.toml").project;
  const Frame to_world = placement(body) * Frame::translation(own_frame(body, loaded).origin);
  const Vec3 axis = to_vec3(rounded(to_world.vector(own_axis(loaded)), 1e-9));
  const double collimation_mm = given.collimation_mm.value_or(preset.exposure.collimation_mm);
  const double turn_mm = given.pitch.value_or(1) * collimation_mm;
  const double travel_mm = range_mm[1] - range_mm[0] + turn_mm;
  const double way = given.heading.z < 0 ? -1 : 1;
  // Each view turns on through its exposure, so few of them still give the dose of a smooth helix.
  const double views_a_turn = std::clamp(std::round(1500 * turn_mm / travel_mm), 4.0, 36.0);
  const double views = std::ceil(views_a_turn * travel_mm / turn_mm);
  const Vec3 first =
      to_world.origin + axis * ((range_mm[0] + range_mm[1]) / 2 - way * travel_mm / 2 * (1 - 1 / views));

  Scan& scan = project.scan = {.path = ScanPath::helix,
                               .views = std::llround(views),
                               .step_deg = 360 * travel_mm / turn_mm / views,
                               .isocenter_mm = rounded(first, 1e-3),
                               .axis = to_array(axis),
                               .feed_mm = way * travel_mm / views};
  scan.blur_deg = scan.step_deg;
  modulate(scan, given.currents, to_world * Frame::translation(-centre_in_file(body, loaded)), turn_mm + 10);

  const Vec3 top = to_world.vector(upward(given.patient_position));
  const Vec3 forward = -normalized(top - axis * dot(top, axis));
  const double source_mm = given.source_isocenter_mm.value_or(-preset.source.position_mm[1]);
  Source& source = project.source = preset.source;
  source.kv = given.kv.value_or(preset.source.kv);
  source.position_mm = rounded(first - forward * source_mm, 1e-3);
  source.direction = rounded(forward, 1e-9);
  source.field_deg[1] =
      2 * std::atan((collimation_mm + kPenumbraMm) / 2 / source_mm) / units::kRadiansPerDegree;
  source.anode_side = AnodeSide::none;
  const Frame level = own_pose(project).tube;
  source.roll_deg =
      std::round(1e6 * std::atan2(dot(axis, level.x), dot(axis, level.z)) / units::kRadiansPerDegree) / 1e6 +
      0.0;

  const double detector_mm =
      std::max(given.source_detector_mm.value_or(preset.detector.distance_mm), source_mm + 300);
  project.bowtie = preset.bowtie;
  project.grid = {};
  project.sensor = {};
  project.detector = {
      .distance_mm = detector_mm,
      .size_mm = {std::round(preset.detector.size_mm[0] * detector_mm / preset.detector.distance_mm),
                  collimation_mm * detector_mm / source_mm},
      .pixels = {180, 8},
      .curved = true};
  project.exposure = {.scale = ExposureScale::ctdi_vol,
                      .ctdi_vol_mgy = given.ctdi_vol_mgy.value_or(1),
                      .kerma_point_mm = scan.isocenter_mm,
                      .ctdi_phantom = given.ctdi_phantom.value_or(CtdiPhantom::body),
                      .collimation_mm = collimation_mm};
  project.run = {.histories = std::llround(1e9 / views), .seconds = 15, .seed = project.run.seed};
  project.notes = project.notes.substr(0, project.notes.find(kNoteStart));
  if (!project.notes.empty() && !project.notes.ends_with('\n')) project.notes += "\n\n";
  project.notes += notes_on(project, given, range_mm[1] - range_mm[0]);
  return project;
}

}  // namespace skiagram
