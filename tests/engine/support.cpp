#include "tests/engine/support.hpp"

#include <xraylib.h>

#include <cmath>
#include <fstream>
#include <numeric>

#include "engine/device/discovery.hpp"
#include "engine/run/run.hpp"

namespace skiagram {
namespace fs = std::filesystem;

void OnEachDevice::SetUp() {
  const DeviceChoice choice = choose_device(discover_hardware(), {GetParam() == "cpu" ? "cpu" : "auto"}, 0);
  if (!choice.notice.empty()) GTEST_SKIP() << choice.notice;
  device_ = choice.device;
}

fs::path reference_dir() {
  const char* folder = std::getenv("SKIAGRAM_REFERENCE_DIR");
  return fs::absolute(folder != nullptr ? folder : "../shared");
}

ScratchFolder::ScratchFolder() {
  std::string pattern = (fs::temp_directory_path() / "skiagram test XXXXXX").string();
  path_ = fs::canonical(mkdtemp(pattern.data()));
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path ScratchFolder::write(const std::string& name, const std::string& content) const {
  std::ofstream(path_ / name, std::ios::binary) << content;
  return path_ / name;
}

Project vacuum_project(double kev) {
  Project project;
  project.surroundings = "vacuum";
  project.source.energy_kev = kev;
  project.detector.pixels = {15, 15};
  project.dose.by_material = false;
  project.dose.grid = DoseGridKind::none;
  return project;
}

Project pencil_project(double kev) {
  Project project = vacuum_project(kev);
  project.source.field = FieldKind::size;
  project.source.field_mm = {0, 0};
  return project;
}

Project tube_project() {
  Project project = vacuum_project();
  project.source.spectrum = SpectrumKind::tube;
  project.source.filters_mm = {{"Al", 2.5}};
  project.exposure = {.scale = ExposureScale::mas, .mas = 1};
  return project;
}

Body solid(std::string name, BodyShape shape, std::string material, Vec3 size_mm, Vec3 centre_mm) {
  Body body;
  body.name = std::move(name);
  body.shape = shape;
  body.material = std::move(material);
  if (shape == BodyShape::sphere) {
    body.diameter_mm = size_mm.x;
  } else {
    body.size_mm = to_array(size_mm);
  }
  body.center_mm = to_array(centre_mm);
  return body;
}

Body voxel_body(std::string name, VoxelVolume volume, std::vector<std::string> materials) {
  Body body;
  body.name = std::move(name);
  body.shape = BodyShape::voxels;
  body.volume = std::make_shared<VoxelVolume>(std::move(volume));
  body.materials = std::move(materials);
  return body;
}

Project busy_project() {
  Project project;
  project.source.spectrum = SpectrumKind::table;
  project.source.energies_kev = {20, 50, 90, 140};
  project.source.weights = {1, 3, 2};
  project.detector.size_mm = {200, 200};
  project.detector.pixels = {16, 12};
  project.dose.energy_balance = true;
  project.dose.spacing_mm = 6;

  const Index3 size{12, 10, 8};
  std::vector<std::uint8_t> labels(element_count(size));
  Random random(7, 0, 0);
  for (std::uint8_t& label : labels) label = static_cast<std::uint8_t>(random.uniform() * 3);
  project.bodies = {voxel_body("Voxels", VoxelVolume::from_labels(size, {10, 10, 14}, labels),
                               {"water", "lung", "cortical bone"}),
                    solid("Rod", BodyShape::cylinder, "pmma", {30, 20, 150}, {20, -40, 0}),
                    solid("Foil", BodyShape::box, "lead", {40, 0.1, 40}, {-20, 60, 10}),
                    solid("Drop", BodyShape::ellipsoid, "iodine", {8, 4, 12}, {0, 0, -20})};
  project.bodies[0].rotation_deg = {5, 0, 20};
  project.bodies[1].rotation_deg = {0, 40, 10};
  return project;
}

PhotonSolver simulate(const Device& device, const Project& project, std::uint64_t histories) {
  PhotonSolver solver(device);
  solver.load(Preparer().prepare(project));
  solver.transport(0, histories);
  return solver;
}

PhotonSolver run_to_end(const Device& device, const Project& project) {
  PhotonSolver solver(device);
  solver.load(Preparer().prepare(project));
  for (Run run(solver); !run.finished();) run.advance(0.1);
  return solver;
}

std::shared_ptr<const Substance> substance_named(const std::string& name) {
  MaterialCatalog catalog;
  catalog.set_project_materials({});
  return catalog.resolve(name, "").substance;
}

double attenuation_of(const char* formula, double kev) {
  return CS_Total_CP(formula, kev, nullptr) / 10;
}

void expect_optical_depth(const PhotonSolver& solver, double depth) {
  const double share = std::exp(-depth);
  const double noise = std::sqrt(share * (1 - share) / static_cast<double>(solver.image().histories()));
  EXPECT_NEAR(solver.image().energy(only(ImageClass::primary)).mean / solver.scene().source->highest_kev(),
              share, kSigmas * noise + 3e-4 * depth * share + 1e-6);
}

void expect_distribution(const std::vector<double>& counts, const std::vector<double>& expected) {
  ASSERT_EQ(counts.size(), expected.size());
  const double scale =
      std::reduce(counts.begin(), counts.end()) / std::reduce(expected.begin(), expected.end());
  double chi_square = 0;
  double freedom = -1;
  double pooled_count = 0;
  double pooled_mean = 0;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    pooled_count += counts[i];
    pooled_mean += expected[i] * scale;
    if (pooled_mean < 50) continue;
    chi_square += std::pow(pooled_count - pooled_mean, 2) / pooled_mean;
    freedom += 1;
    pooled_count = pooled_mean = 0;
  }
  EXPECT_LT(pooled_count, pooled_mean + kSigmas * std::sqrt(pooled_mean) + 3) << "in the tail";
  ASSERT_GE(freedom, 1);
  // Wilson and Hilferty's approximation of the quantile.
  const double spread = std::sqrt(2 / (9 * freedom));
  EXPECT_LT(chi_square, freedom * std::pow(1 - spread * spread + kSigmas * spread, 3))
      << freedom << " degrees of freedom";
}

}  // namespace skiagram
