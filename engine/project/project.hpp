#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "engine/project/scanner.hpp"

// A study as a plain value. schema.cpp gives each field its key, range and help.
namespace skiagram {

struct VoxelVolume;

struct Material {
  std::string name;
  std::string formula;
  std::string nist;
  std::map<std::string, double> mass_fractions;
  std::filesystem::path mcgpu_file;
  double density_g_cm3 = 0;
  double contrast_mg_ml = 0;
  std::string contrast_agent = "I";

  bool operator==(const Material&) const = default;
};

enum class BodyShape : std::uint8_t { box, sphere, ellipsoid, cylinder, voxels, phantom };
enum class PhantomKind : std::uint8_t {
  chest,
  head,
  breast,
  slab,
  step_wedge,
  ctdi_head,
  ctdi_body,
  contrast_inserts,
  line_pairs,
  shepp_logan
};
enum class VoxelFormat : std::uint8_t { raw, mcgpu, painted };

struct Body {
  std::string name;
  bool hidden = false;
  BodyShape shape = BodyShape::box;
  std::array<double, 3> center_mm{0, 0, 0};
  std::array<double, 3> rotation_deg{0, 0, 0};

  std::array<double, 3> size_mm{100, 100, 100};
  double diameter_mm = 100;
  std::string material = "water";
  double density_g_cm3 = 0;

  std::filesystem::path file;
  std::array<std::int64_t, 3> voxels{1, 1, 1};
  std::array<double, 3> spacing_mm{1, 1, 1};
  std::array<double, 3> stretch{1, 1, 1};
  std::vector<std::string> materials;
  // Voxels that were made in memory; they stand in for `file`.
  std::shared_ptr<const VoxelVolume> volume;

  PhantomKind phantom = PhantomKind::chest;
  double scale = 1;
  double width_mm = 200;
  double thickness_mm = 50;
  double length_mm = 150;
  std::int64_t steps = 8;
  double finest_per_mm = 2;
  double glandular_percent = 20;

  bool operator==(const Body&) const = default;
  bool is_solid() const { return shape != BodyShape::voxels && shape != BodyShape::phantom; }
  VoxelFormat voxel_format() const;
};

enum class MeterShape : std::uint8_t { sphere, cylinder, box, disc, rectangle };

struct Meter {
  std::string name;
  MeterShape shape = MeterShape::sphere;
  std::array<double, 3> center_mm{0, 0, 0};
  std::array<double, 3> rotation_deg{0, 0, 0};
  double diameter_mm = 20;
  std::array<double, 3> size_mm{20, 20, 20};
  std::array<double, 2> sides_mm{50, 50};
  double bin_kev = 1;

  bool operator==(const Meter&) const = default;
  bool is_plane() const { return shape == MeterShape::disc || shape == MeterShape::rectangle; }
};

enum class DoseGridKind : std::uint8_t { none, regular, volume };

struct Dose {
  bool by_material = true;
  bool energy_balance = false;
  std::string glandular_tissue = "glandular";
  DoseGridKind grid = DoseGridKind::regular;
  double spacing_mm = 0;
  std::string volume;
  std::array<std::int64_t, 3> first_voxel{0, 0, 0};
  std::array<std::int64_t, 3> last_voxel{-1, -1, -1};

  bool operator==(const Dose&) const = default;
};

enum class ErrorTarget : std::uint8_t { image, dose };

struct RunSettings {
  static constexpr std::int64_t kDefaultHistories = 10'000'000;

  bool whole_exposure = false;
  std::int64_t histories = 0;
  double seconds = 0;
  double error_percent = 0;
  ErrorTarget error_of = ErrorTarget::image;
  std::int64_t seed = 1;

  bool operator==(const RunSettings&) const = default;
};

struct Project {
  static constexpr std::int64_t kFormatVersion = 1;

  std::string title;
  std::string notes;
  std::string surroundings = "air";
  Source source;
  Bowtie bowtie;
  ScatterGrid grid;
  Panel detector;
  Sensor sensor;
  Scan scan;
  Exposure exposure;
  Dose dose;
  RunSettings run;
  std::vector<Material> materials;
  std::vector<Body> bodies;
  std::vector<Meter> meters;

  bool operator==(const Project&) const = default;
};

}  // namespace skiagram
