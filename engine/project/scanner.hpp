#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

// The part of a project that describes the X-ray machine. scanner_schema.cpp gives each field its key, range
// and help.
namespace skiagram {

struct PoseList;

enum class SpectrumKind : std::uint8_t { line, tube, quality, table, file };
enum class Anode : std::uint8_t { tungsten, molybdenum, rhodium };
enum class AnodeSide : std::uint8_t { none, top, bottom, left, right };
enum class FieldKind : std::uint8_t { detector, size, angles, round, pencil };
enum class SpotProfile : std::uint8_t { even, gaussian, mcgpu };

struct Source {
  std::array<double, 3> position_mm{0, -1000, 0};
  std::array<double, 3> direction{0, 1, 0};
  double roll_deg = 0;
  std::array<double, 2> focal_spot_mm{0, 0};
  SpotProfile spot_profile = SpotProfile::even;

  FieldKind field = FieldKind::detector;
  std::array<double, 2> field_mm{300, 300};
  std::array<double, 2> field_deg{10, 10};
  double field_diameter_mm = 300;
  std::array<double, 2> field_offset_mm{0, 0};

  SpectrumKind spectrum = SpectrumKind::line;
  double energy_kev = 60;
  Anode anode = Anode::tungsten;
  double kv = 80;
  std::size_t quality = 3;  // into kStandardQualities
  double anode_angle_deg = 12;
  AnodeSide anode_side = AnodeSide::top;
  std::vector<double> energies_kev;
  std::vector<double> weights;
  std::filesystem::path file;
  std::map<std::string, double> filters_mm;
  double hvl_mm_al = 0;
  double output_ugy_per_mas = 0;

  bool operator==(const Source&) const = default;
  bool has_anode() const { return spectrum == SpectrumKind::tube || spectrum == SpectrumKind::quality; }
};

enum class BowtieKind : std::uint8_t { none, cylinder, thickness, measured, file };

struct Bowtie {
  BowtieKind kind = BowtieKind::none;
  std::string material = "aluminium";
  double center_mm = 1;
  double edge_mm = 30;
  double flattens_mm = 320;
  std::vector<double> angles_deg{0, 10, 20};
  std::vector<double> thickness_mm{1, 8, 30};
  std::vector<double> relative_kerma{1, 0.5, 0.1};
  std::filesystem::path file;

  bool operator==(const Bowtie&) const = default;
};

enum class GridKind : std::uint8_t { none, focused, mcgpu };
enum class GridStrips : std::uint8_t { vertical, horizontal, crossed };

struct ScatterGrid {
  GridKind kind = GridKind::none;
  double ratio = 10;
  double strips_per_cm = 40;
  double strip_mm = 0.05;
  GridStrips strips = GridStrips::vertical;
  double focus_mm = 0;
  std::string strip_material = "lead";
  std::string interspace = "aluminium";
  std::array<double, 2> free_paths_mm{0.01, 20};
  bool still_view_only = false;

  bool operator==(const ScatterGrid&) const = default;
};

enum class ImageMode : std::uint8_t { exposure, expected };
enum class Correction : std::uint8_t { none, flat_field, log };

struct Panel {
  double distance_mm = 1500;
  std::array<double, 2> size_mm{400, 400};
  std::array<std::int64_t, 2> pixels{256, 256};
  std::array<double, 2> offset_mm{0, 0};
  std::array<double, 3> tilt_deg{0, 0, 0};
  bool mirror = false;
  bool curved = false;
  double radius_mm = 0;
  ImageMode image_mode = ImageMode::exposure;
  std::int64_t scatter_bins = 48;
  Correction correction = Correction::none;
  bool tally_spectrum = true;
  bool is_virtual = false;

  bool operator==(const Panel&) const = default;
};

enum class SensorKind : std::uint8_t { ideal, integrating, counting, mcgpu };

struct Sensor {
  static constexpr std::size_t kMostThresholds = 8;

  SensorKind kind = SensorKind::ideal;
  std::string material = "caesium iodide";
  double density_g_cm3 = 0;
  double thickness_mm = 0.6;
  std::string cover = "carbon fibre";
  double cover_mm = 0;
  double blur_mm = 0;
  double swank = 1;
  double gain_per_kev = 20;
  double noise_electrons = 0;
  std::vector<double> thresholds_kev{20};
  double resolution_kev = 0;

  // MC-GPU 1.5b's, which are the same at every energy.
  double cover_transmission = 1;
  std::array<double, 2> free_paths_mm{0.04, 0.06};
  std::array<double, 2> k_edge_and_line_kev{12.658, 11.223};
  double k_yield = 0.596;

  bool operator==(const Sensor&) const = default;
  bool has_material() const { return kind == SensorKind::integrating || kind == SensorKind::counting; }
  bool has_gain() const { return kind == SensorKind::integrating || kind == SensorKind::mcgpu; }

  // Images of the whole signal and, with several thresholds, of each energy bin.
  std::uint32_t layers() const {
    const auto bins = static_cast<std::uint32_t>(thresholds_kev.size());
    return kind == SensorKind::counting && bins > 1 ? 1 + bins : 1;
  }
};

enum class ScanPath : std::uint8_t { single, circle, helix, step_and_shoot, tomosynthesis, c_arm, poses };
enum class Sweep : std::uint8_t { arc, line };
enum class Modulation : std::uint8_t { none, view, angle, position, file };

struct Scan {
  ScanPath path = ScanPath::single;
  std::int64_t views = 36;
  double step_deg = 0;
  double start_deg = 0;
  double span_deg = 50;
  Sweep sweep = Sweep::arc;
  std::array<double, 3> isocenter_mm{0, 0, 0};
  std::array<double, 3> axis{0, 0, 1};
  double feed_mm = 1;
  std::int64_t stations = 2;
  double station_mm = 40;
  bool detector_moves = true;
  double blur_deg = 0;
  bool blur_moves_detector = true;
  std::vector<double> primary_deg{0};
  std::vector<double> secondary_deg{0};
  std::filesystem::path poses_file;
  double still_view_share = 0;

  Modulation modulation = Modulation::none;
  std::vector<double> current_at{0, 90, 180, 270};
  std::vector<double> current{1, 2, 1, 2};
  std::filesystem::path current_file;
  std::vector<double> kv;

  std::int64_t first_view = 0;
  std::int64_t last_view = -1;

  // What `poses_file` holds. A prepared scene's project has it.
  std::shared_ptr<const PoseList> poses;

  bool operator==(const Scan&) const = default;
  bool turns() const {
    return path == ScanPath::circle || path == ScanPath::helix || path == ScanPath::step_and_shoot;
  }
  bool is_regular() const { return turns() || path == ScanPath::tomosynthesis; }
};

enum class ExposureScale : std::uint8_t { photon, mas, air_kerma, kap, ctdi_vol, events };
enum class CtdiPhantom : std::uint8_t { body, head, child_body };

struct Exposure {
  ExposureScale scale = ExposureScale::photon;
  double mas = 10;
  double air_kerma_mgy = 1;
  double kap_gy_cm2 = 1;
  double ctdi_vol_mgy = 10;
  std::array<double, 3> kerma_point_mm{0, 0, 0};
  bool ctdi = false;
  CtdiPhantom ctdi_phantom = CtdiPhantom::body;
  double collimation_mm = 0;
  bool noise = true;

  bool operator==(const Exposure&) const = default;
  bool wants_ctdi() const {
    return scale == ExposureScale::ctdi_vol ||
           (scale != ExposureScale::photon && scale != ExposureScale::events && ctdi);
  }
};

}  // namespace skiagram
