#include <fmt/format.h>

#include <map>

#include "tests/engine/support.hpp"

namespace skiagram {
namespace {

constexpr int kSeeds = 100;

// Estimates of the same bins from every seed.
class Repeats {
 public:
  void add(std::size_t bin, Estimate estimate) { bins_[bin].push_back(estimate); }

  // The bins of one run may be correlated, so the tolerance counts only `independent` of them.
  void expect_honest(const std::string& name, double independent) const {
    double inside = 0;
    double squares = 0;
    for (const auto& [bin, estimates] : bins_) {
      double mean = 0;
      for (const Estimate& estimate : estimates) mean += estimate.mean / kSeeds;
      double reported_variance = 0;
      for (const Estimate& estimate : estimates)
        reported_variance += estimate.error * estimate.error / kSeeds;
      for (const Estimate& estimate : estimates) {
        // Against the mean of all seeds, a deviation is smaller by this factor.
        const double deviation = (estimate.mean - mean) / std::sqrt(1 - 1.0 / kSeeds);
        inside += std::abs(deviation) < estimate.error ? 1 : 0;
        squares += deviation * deviation / reported_variance;
      }
    }
    const auto all = static_cast<double>(bins_.size() * kSeeds);
    fmt::print("{}: {:.1f} % within one sigma\n", name, 100 * inside / all);
    EXPECT_NEAR(inside / all, 0.6827, kSigmas * std::sqrt(0.6827 * 0.3173 / (independent * kSeeds))) << name;
    EXPECT_NEAR(squares / all, 1, kSigmas * std::sqrt(2 / (independent * kSeeds))) << name;
  }

 private:
  std::map<std::size_t, std::vector<Estimate>> bins_;
};

void add_grid(Repeats& repeats, const std::vector<float>& means, const std::vector<float>& errors,
              std::size_t stride) {
  for (std::size_t bin = 0; bin < means.size(); bin += stride) repeats.add(bin, {means[bin], errors[bin]});
}

// A water cube, as bodies that photons go back and forth between. Voxels have a mass far from 1 g.
Project water_cube(double spacing_mm) {
  Project project = vacuum_project(30);
  project.detector.distance_mm = 1040;
  project.detector.size_mm = {50, 50};
  project.detector.pixels = {4, 4};
  project.dose = {.grid = DoseGridKind::regular, .spacing_mm = spacing_mm};
  project.bodies = {solid("Cube", BodyShape::box, "water", {51, 51, 51})};
  for (int i = 0; i < 7; ++i)
    project.bodies.push_back(
        solid(fmt::format("Sheet {}", i), BodyShape::box, "water", {4, 51, 51}, {7.0 * i - 21, 0, 0}));
  return project;
}

ON_EACH_DEVICE(ErrorBars);

TEST_P(ErrorBars, CoverAboutTwoThirdsOfSeedsMidRunAndAtTheEnd) {
  // Large voxels are tallied by groups, and small ones by moments.
  for (const auto& [spacing_mm, histories, stride] : {std::tuple{17.0, 20'000, 1}, {3.0, 300'000, 97}}) {
    Project project = water_cube(spacing_mm);
    Preparer preparer;
    PhotonSolver solver(device());
    std::map<std::string, Repeats> repeats;
    for (project.run.seed = 1; project.run.seed <= kSeeds; ++project.run.seed) {
      solver.load(preparer.prepare(project));
      for (const char* stage : {"mid-run", "final"}) {
        solver.transport(solver.image().histories(), histories / 2 + 333);
        const auto of = [&](const char* tally) -> Repeats& {
          return repeats[fmt::format("{}, {} mm, {}", tally, spacing_mm, stage)];
        };
        const EstimateGrid voxels = solver.dose().voxel_energies();
        add_grid(of("voxels"), voxels.means, voxels.errors, stride);
        const ImageTally& image = solver.image();
        add_grid(of("pixels"), solver.read({kAllClasses, ImageQuantity::mean}),
                 solver.read({kAllClasses, ImageQuantity::error}), 1);
        const RegionEnergies regions = solver.dose().region_energies();
        for (std::uint32_t region = 1; region <= 8; ++region)
          of("bodies").add(region, regions.in({&region, 1}));
        of("sum of bodies").add(0, regions.in(std::array{1U, 2U, 3U, 4U, 5U, 6U, 7U, 8U}));
        of("sum of pixels").add(0, image.energy(kScatterClasses));
      }
    }
    for (const auto& [name, tally] : repeats) {
      double independent = name.starts_with("voxels") ? 27 : 8;
      if (name.starts_with("sum")) independent = 1;
      tally.expect_honest(name, independent);
    }
  }
}

TEST_P(ErrorBars, HoldForExpectedImagesToo) {
  Project project = busy_project();
  project.detector = {.distance_mm = 1150,
                      .size_mm = {140, 140},
                      .pixels = {16, 16},
                      .image_mode = ImageMode::expected,
                      .scatter_bins = 6};
  project.dose = {.by_material = false, .grid = DoseGridKind::none};
  Preparer preparer;
  PhotonSolver solver(device());
  std::map<ClassSet, Repeats> repeats;
  Repeats sums;
  for (project.run.seed = 1; project.run.seed <= kSeeds; ++project.run.seed) {
    solver.load(preparer.prepare(project));
    solver.transport(0, 30'000);
    for (const ClassSet classes : {only(ImageClass::primary), kScatterClasses}) {
      add_grid(repeats[classes], solver.read({classes, ImageQuantity::mean}),
               solver.read({classes, ImageQuantity::error}), 1);
      sums.add(classes, solver.image().energy(classes));
    }
  }
  repeats[only(ImageClass::primary)].expect_honest("expected primary", 36);
  repeats[kScatterClasses].expect_honest("expected scatter", 36);
  sums.expect_honest("expected sums", 2);
}

}  // namespace
}  // namespace skiagram
