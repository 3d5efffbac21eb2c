#include <algorithm>
#include <numbers>
#include <numeric>

#include "engine/analysis/masses.hpp"
#include "engine/run/result.hpp"
#include "tests/engine/support.hpp"

namespace skiagram {
namespace {

constexpr double kBall = std::numbers::pi / 6;

TEST(Masses, CountOnlyWhatLaterBodiesLeave) {
  Project project = vacuum_project();
  project.dose.grid = DoseGridKind::regular;
  project.bodies = {
      voxel_body("Block", VoxelVolume::from_labels({2, 1, 1}, {100, 200, 200}, {0, 1}), {"water", "pmma"}),
      solid("Shell", BodyShape::sphere, "water", {100, 100, 100}),
      solid("Core", BodyShape::sphere, "water", {96, 96, 96}),
      solid("Speck", BodyShape::sphere, "water", {0.1, 0.1, 0.1})};
  const auto scene = Preparer().prepare(project);
  const std::vector<double> masses = region_masses(*scene->geometry, scene->inventory.regions.size());
  const double half_block = 4000 - 500 * kBall;
  const std::vector<double> expected{
      0, half_block, 1.19 * half_block, kBall * (1000 - 884.736), kBall * 884.736, kBall * 1e-6};
  for (std::size_t region = 0; region < expected.size(); ++region)
    EXPECT_NEAR(masses[region], expected[region], 1e-3 * expected[region]) << region;

  const std::vector<float> voxels = voxel_masses(*scene->geometry, scene->dose_grid.value());
  const double total = std::reduce(expected.begin(), expected.end());
  EXPECT_NEAR(std::accumulate(voxels.begin(), voxels.end(), 0.0), total, 1e-3 * total);
}

// A thin body in a broad beam takes the same dose everywhere, so partly filled voxels must not stand out.
TEST(Dose, IsEvenUpToACurvedSurface) {
  Project project = vacuum_project(10);
  project.source.position_mm = {0, -50'000, 0};
  project.detector.distance_mm = 50'100;
  project.detector.size_mm = {10.1, 10.1};
  project.dose = {.grid = DoseGridKind::regular, .spacing_mm = 1.3};
  project.bodies = {solid("Ball", BodyShape::sphere, "water", {10, 10, 10})};
  project.bodies[0].density_g_cm3 = 0.005;
  project.run.histories = 30'000'000;
  PhotonSolver solver = simulate(cpu_device(), project, 0);
  skiagram::Run run(solver);
  while (!run.finished()) run.advance(1);
  const Outcome outcome = conclude(solver, run);

  // Fluence times NIST's mass energy-absorption coefficient, less 1 % for the mean depth of 3.75 mm.
  const double expected = 10 / (1.008 * 1.008) * 4.944 * units::kMgyPerKevPerGram * 0.99;
  EXPECT_NEAR(outcome.table.value().bodies[0].dose_mgy().mean, expected, 0.01 * expected);
  int compared = 0;
  for (std::size_t i = 0; i < outcome.voxel_masses_g.size(); ++i) {
    if (outcome.voxel_masses_g[i] == 0) continue;
    const double noise =
        std::sqrt(expected * 10 * units::kMgyPerKevPerGram / outcome.voxel_masses_g[i] / 3e7);
    // The sampled mass of a partly filled voxel is good to about 5 %.
    EXPECT_NEAR(outcome.dose_mgy.means[i], expected, kSigmas * noise + 0.05 * expected) << i;
    ++compared;
  }
  EXPECT_GT(compared, 300);
}

}  // namespace
}  // namespace skiagram
