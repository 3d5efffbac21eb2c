#include <fmt/format.h>

#include <cmath>

#include "engine/core/text.hpp"
#include "engine/io/mcgpu/deck_reader.hpp"
#include "engine/io/mcgpu/voxel_file.hpp"
#include "engine/project/field.hpp"
#include "engine/project/scan_plan.hpp"

namespace skiagram::mcgpu {
namespace {

constexpr double kMammogramShare = 2.0 / 3;  // of the whole sweep's histories
constexpr double kEndlessMm = 1e12;

// What version 1.5b assumes of a deck that names no labels or no densities: those of C. Graff's breast model.
constexpr std::array<std::pair<std::size_t, std::size_t>, 16> kMaterialOfLabel{{{0, 0},
                                                                                {1, 1},
                                                                                {2, 2},
                                                                                {29, 3},
                                                                                {33, 4},
                                                                                {40, 6},
                                                                                {50, 10},
                                                                                {65, 13},
                                                                                {66, 14},
                                                                                {88, 5},
                                                                                {95, 9},
                                                                                {125, 7},
                                                                                {150, 8},
                                                                                {200, 11},
                                                                                {225, 8},
                                                                                {250, 12}}};
constexpr std::array kDensities{0.0012, 0.92, 1.09, 1.035, 1.09,  1.12, 1.05, 1.05,
                                1.0,    1.05, 1.06, 1.06,  1.781, 19.3, 4.5};

class VictreReader : DeckReader {
 public:
  using DeckReader::DeckReader;

  Study parse() {
    read_configuration();
    read_source();
    section("SECTION IMAGE DETECTOR", "v.2017-06-20");
    read_panel();
    collimate();
    read_sensor();
    read_grid();
    read_trajectory();
    read_dose();
    read_phantom();
    read_materials();
    requests_.victre = readout_;
    return finish();
  }

 private:
  void read_source() {
    section("SECTION SOURCE", "v.2016-12-02");
    read_spectrum_and_pose();
    Source& source = project_.source;
    apertures_deg_ = numbers<2>("source.field_mm", "the two apertures in degrees");
    mark("source.field_deg");

    const auto [first, second, third] = numbers<3>("source.roll_deg", "the three Euler angles in degrees");
    const Frame turn = Frame::rotation({0, second, third}) * Frame::rotation({0, 0, first});
    const Frame level = own_pose(project_).tube;
    if (!(length(turn.y - level.y) < 1e-4)) {
      throw lines_.error(fmt::format(
          "These angles turn the beam to ({:.5f}, {:.5f}, {:.5f}), which is not the direction above. "
          "Make the two agree.",
          turn.y.x, turn.y.y, turn.y.z));
    }
    source.roll_deg =
        std::round(1e9 * std::atan2(-dot(turn.x, level.z), dot(turn.x, level.x)) / units::kRadiansPerDegree) /
        1e9;

    source.focal_spot_mm.fill(
        std::max(length_mm("source.focal_spot_mm", "the focal spot's width in cm"), 0.0));
    source.spot_profile = SpotProfile::mcgpu;
    project_.scan.blur_deg = std::abs(numbers<1>("scan.blur_deg", "the angular blur in degrees")[0]);
    readout_.is_half_cone = yes_or_no("the half cone");
  }

  void collimate() {
    Panel& panel = project_.detector;
    Source& source = project_.source;
    panel.offset_mm = in_mm(numbers<2>("detector.offset_mm", "the image's two offsets in cm"));
    if (readout_.is_half_cone) panel.offset_mm[1] += panel.size_mm[1] / 2;

    const bool fits_panel = apertures_deg_[0] < 0 || apertures_deg_[1] < 0;
    if (!fits_panel && !readout_.is_half_cone) {
      source.field = FieldKind::angles;
      source.field_deg = apertures_deg_;
      return;
    }
    source.field = FieldKind::size;
    source.field_mm = panel.size_mm;
    if (!readout_.is_half_cone) return;
    // The whole of the second aperture lies on one side of the central ray.
    const Vec3 apertures = Vec3{apertures_deg_[0], apertures_deg_[1], 0} * units::kRadiansPerDegree;
    const double height_rad =
        fits_panel ? 2 * std::atan(panel.size_mm[1] / 2 / panel.distance_mm) : apertures.y;
    if (!fits_panel) source.field_mm[0] = 2 * panel.distance_mm * std::tan(apertures.x / 2);
    source.field_mm[1] = panel.distance_mm * std::tan(height_rad);
    source.field_offset_mm = {0, source.field_mm[1] / 2};
  }

  void read_sensor() {
    Sensor& sensor = project_.sensor;
    sensor.kind = SensorKind::mcgpu;
    // Zeros ask for a surface that takes everything.
    sensor.thickness_mm = std::max(length_mm("sensor.thickness_mm", "the detector's thickness in cm"), 1e-4);
    sensor.free_paths_mm[0] =
        std::max(length_mm("sensor.free_paths_mm", "the detector's mean free path in cm"), 1e-6);
    const auto [edge_ev, line_ev, yield, line_path_cm] =
        numbers<4>("sensor.k_edge_and_line_kev",
                   "the K edge and line in eV, the yield, and the line's mean free path in cm");
    mark("sensor.k_yield");
    sensor.k_edge_and_line_kev = {edge_ev / units::kEvPerKev, line_ev / units::kEvPerKev};
    sensor.k_yield = yield;
    sensor.free_paths_mm[1] = std::max(line_path_cm * units::kMmPerCm, 1e-6);

    const auto [ev_per_electron, swank] =
        numbers<2>("sensor.gain_per_kev", "the gain in eV a pair, and the Swank factor");
    const double offset = numbers<1>("sensor.noise_electrons", "the electronic noise in electrons")[0];
    const bool has_gain = ev_per_electron >= 0.001 && swank >= 0.001;
    if (has_gain && offset < 0) throw lines_.error("The electronic noise is negative. Give zero or more.");
    sensor.gain_per_kev = has_gain ? units::kEvPerKev / ev_per_electron : 0;
    sensor.noise_electrons = has_gain ? std::sqrt(offset) : 0;
    readout_.swank = std::min(swank, 1.0);
    readout_.offset_electrons = offset;

    const auto [cover_cm, cover_path_cm] =
        numbers<2>("sensor.cover_transmission", "the cover's thickness and mean free path in cm");
    sensor.cover_transmission = cover_path_cm > 0 ? std::exp(-cover_cm / cover_path_cm) : 1;
  }

  void read_grid() {
    const auto [ratio, per_cm, strip_cm] =
        numbers<3>("grid", "the grid's ratio, its strips per cm, and their thickness in cm");
    const auto paths_mm =
        in_mm(numbers<2>("grid.free_paths_mm", "the mean free paths of the strips and the gaps in cm"));
    const double orientation = numbers<1>("grid.strips", "the strips' orientation")[0];
    if (ratio < 1e-7 || per_cm < 1e-7 || strip_cm < 2e-8) return;
    project_.grid = {.kind = GridKind::mcgpu,
                     .ratio = ratio,
                     .strips_per_cm = per_cm,
                     .strip_mm = strip_cm * units::kMmPerCm,
                     .strips = lines_.whole(orientation, 0, 1, "the strips' orientation") == 0
                                   ? GridStrips::vertical
                                   : GridStrips::horizontal,
                     .free_paths_mm = {paths_mm[0], std::min(paths_mm[1], kEndlessMm)},
                     .still_view_only = true};
  }

  void read_trajectory() {
    section("SECTION TOMOGRAPHIC TRAJECTORY", "v.2016-12-02");
    Scan& scan = project_.scan;
    scan.blur_moves_detector = false;
    const std::int64_t views = whole("scan.views", -1e6, 1e6, "the number of projections");
    // A single view is blurred about the x axis, through the origin.
    scan.axis = {1, 0, 0};
    if (views <= 1) return;

    scan.views = views;
    read_isocentre();
    const double step_deg = numbers<1>("scan.step_deg", "the angle between projections")[0];
    scan.step_deg = step_deg == 0 ? 360 : step_deg;
    scan.start_deg = numbers<1>("scan.start_deg", "the first projection's angle")[0];
    scan.axis = numbers<3>("scan.axis", "the axis as a vector");
    const double feed_mm = length_mm("scan.feed_mm", "the translation between projections in cm");
    const std::size_t feed_line = lines_.line_number();
    scan.path = feed_mm == 0 ? ScanPath::circle : ScanPath::helix;
    if (feed_mm != 0) scan.feed_mm = feed_mm;
    scan.detector_moves = !yes_or_no("the fixed detector");
    if (!scan.detector_moves) scan.blur_moves_detector = true;
    if (yes_or_no("the added mammogram")) scan.still_view_share = kMammogramShare;
    if (feed_mm != 0 && scan.detector_moves)
      warn(feed_line, "The detector follows the source along the axis. MC-GPU 1.5b leaves it behind.");
  }

  void read_phantom() {
    section("SECTION VOXELIZED GEOMETRY FILE", "v.2017-07-26");
    Body& body = read_phantom_file();
    const Vec3 corner = to_vec3(in_mm(numbers<3>("bodies[0].center_mm", "the phantom's offset in cm")));
    const auto counts = numbers<3>("bodies[0].voxels", "the number of voxels along x, y and z");
    has_labels_ = std::ranges::min(counts) >= 1;
    for (std::size_t axis = 0; axis < 3 && has_labels_; ++axis)
      body.voxels.at(axis) = lines_.whole(counts.at(axis), 1, 65535, "the number of voxels");
    const auto spacing_mm = in_mm(numbers<3>("bodies[0].spacing_mm", "the size of a voxel in cm"));
    lines_.numbers<3>("the binary tree's three powers of two");
    if (has_labels_) body.spacing_mm = spacing_mm;
    const VoxelHeader header = has_labels_
                                   ? VoxelHeader{to_vec3(counts).as<std::uint32_t>(), to_vec3(spacing_mm)}
                                   : read_voxel_header(body.file);
    place_phantom(corner, header.size, header.spacing_mm);
  }

  // The text after `name`, such as "density=", up to the next such setting.
  static std::optional<std::string> setting(std::string_view record, std::string_view name) {
    const std::string lower = lower_case(record);
    const std::size_t start = lower.find(name);
    if (start == std::string::npos) return std::nullopt;
    const std::string rest = lower.substr(start + name.size());
    return rest.substr(0, std::min(rest.find("density="), rest.find("voxelid=")));
  }

  void assign_labels(std::string labels, const std::string& material) {
    std::ranges::replace(labels, ',', ' ');
    Names& by_label = project_.bodies[0].materials;
    for (std::string_view rest = labels; !trimmed(rest).empty();) {
      const double label = lines_.numbers_in<1>(take_word(rest), "labels after voxelId=")[0];
      if (label == -1) continue;
      const auto index = static_cast<std::size_t>(lines_.whole(label, 0, 255, "a label"));
      by_label.resize(std::max(by_label.size(), index + 1));
      by_label[index] = material;
    }
  }

  void read_materials() {
    lines_.skip_to("SECTION MATERIAL");
    mark("bodies[0].materials");
    std::vector<Material>& materials = project_.materials;
    Names& by_label = project_.bodies[0].materials;
    while (const auto record = lines_.next_record()) {
      const std::string lower = lower_case(*record);
      Material& material =
          add_material(trimmed(record->substr(0, std::min(lower.find("density="), lower.find("voxelid=")))));
      if (!has_labels_) by_label.push_back(material.name);
      if (const auto density = setting(*record, "density="))
        material.density_g_cm3 = std::max(lines_.numbers_in<1>(*density, "a density after density=")[0], 0.0);
      if (const auto labels = setting(*record, "voxelid="); labels && has_labels_)
        assign_labels(*labels, material.name);
    }
    if (!has_labels_) return;
    if (by_label.empty()) {
      by_label.resize(kMaterialOfLabel.back().first + 1);
      for (const auto& [label, number] : kMaterialOfLabel)
        by_label[label] = number < materials.size() ? materials[number].name : "";
    }
    if (std::ranges::any_of(materials, [](const Material& material) { return material.density_g_cm3 > 0; }))
      return;
    for (std::size_t i = 0; i < std::min(materials.size(), kDensities.size()); ++i)
      materials[i].density_g_cm3 = kDensities.at(i);
  }

  std::array<double, 2> apertures_deg_{};
  VictreReadout readout_;
  bool has_labels_ = false;
};

}  // namespace

Study parse_victre_deck(std::string_view text, const std::filesystem::path& file,
                        const std::filesystem::path& working_folder) {
  return VictreReader(text, file, working_folder).parse();
}

}  // namespace skiagram::mcgpu
