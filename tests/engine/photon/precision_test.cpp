#include <algorithm>
#include <numeric>

#include "tests/engine/support.hpp"

namespace skiagram {
namespace {

// Every column and every row of an evenly lit image holds the same signal, within its noise and `ripple`.
void expect_no_lines(const PhotonSolver& solver, double ripple = 0) {
  const ViewGeometry& view = solver.image().view();
  const double photons_per_unit =
      view.pixel_area_mm2() / 60 * static_cast<double>(solver.image().histories());
  const std::vector<float> image = solver.read({only(ImageClass::primary), ImageQuantity::mean});
  std::vector<double> columns(view.columns);
  std::vector<double> rows(view.rows);
  for (std::size_t i = 0; i < image.size(); ++i) {
    columns[i % view.columns] += image[i] * photons_per_unit;
    rows[i / view.columns] += image[i] * photons_per_unit;
  }
  for (const std::vector<double>& counts : {columns, rows}) {
    if (ripple == 0) expect_distribution(counts, std::vector<double>(counts.size(), 1));
    const std::size_t centre = counts.size() / 2;
    const double neighbours = (counts[centre - 2] + counts[centre + 1]) / 2;
    EXPECT_NEAR((counts[centre - 1] + counts[centre]) / 2, neighbours,
                kSigmas * std::sqrt(neighbours) + ripple * neighbours);
    const double mean = std::reduce(counts.begin(), counts.end()) / static_cast<double>(counts.size());
    // The largest of 200 deviations needs one more sigma.
    EXPECT_THAT(counts,
                testing::Each(testing::DoubleNear(mean, (kSigmas + 1) * std::sqrt(mean) + ripple * mean)));
  }
}

// So narrow that it is even to 1e-5.
Project narrow_field() {
  Project project = vacuum_project();
  project.detector.distance_mm = 2000;
  project.detector.size_mm = {10, 10};
  project.detector.pixels = {200, 200};
  return project;
}

ON_EACH_DEVICE(Precision);

TEST_P(Precision, NoLineShowsInFiftyMicrometrePixelsAtTwoMetres) {
  Project project = narrow_field();
  expect_no_lines(simulate(device(), project, scaled(2e7)));
  // An oblique direction is rounded by up to 3e-8, which is 0.12 % of a pixel at this distance.
  project.source.direction = {0.6, 0.8, 0};
  expect_no_lines(simulate(device(), project, scaled(2e7)), 0x1p-25 * 2000 / 0.05);
}

TEST_P(Precision, NoStreaksShowThroughABillionVoxelsOfAir) {
  Project project = narrow_field();
  const Index3 size{1000, 1000, 1000};
  project.bodies = {voxel_body(
      "Air", VoxelVolume::from_labels(size, {0.3, 0.3, 0.3}, std::vector<std::uint8_t>(element_count(size))),
      {"air"})};
  expect_no_lines(simulate(device(), project, scaled(1e7)));
}

TEST_P(Precision, ABeadBeyondVoxel2To31IsInItsPlace) {
  const Index3 size{1300, 1300, 1300};
  std::vector<std::uint8_t> labels(element_count(size));
  for_each_index({1280, 1280, 1280}, {1290, 1290, 1290},
                 [&](Index3 voxel) { labels[flat_index(voxel, size)] = 1; });
  const Vec3 bead{63.5, 63.5, 63.5};

  Project project = vacuum_project(20);
  project.source.position_mm = {bead.x - 0.25, bead.y - 750, bead.z + 0.5};
  project.detector.size_mm = {6, 6};
  project.detector.pixels = {30, 30};
  project.bodies = {voxel_body("Bead", VoxelVolume::from_labels(size, {0.1, 0.1, 0.1}, std::move(labels)),
                               {"vacuum", "lead"})};
  // A second body takes the run through the general kernel.
  for (int pass = 0; pass < 2; ++pass, project.bodies.push_back(solid("Other" + std::to_string(pass),
                                                                      BodyShape::box, "air", {1, 1, 1}))) {
    const std::vector<float> image =
        simulate(device(), project, scaled(1e6)).read({only(ImageClass::primary), ImageQuantity::mean});
    Vec3 shadow;
    for (std::size_t i = 0; i < image.size(); ++i) {
      const Index3 pixel = grid_index(i, {30, 30, 1});
      // A lit pixel holds 20 keV over the field's 36 mm2. Its noise would only blur the centroid.
      const double shade = 1 - image[i] * 36 / 20;
      if (shade > 0.2)
        shadow = shadow + Vec3{(pixel.x + 0.5) * 0.2 - 3, (pixel.y + 0.5) * 0.2 - 3, 1} * shade;
    }
    // Magnified twice, onto pixels of 0.2 mm.
    EXPECT_NEAR(shadow.z, 100, 2);
    EXPECT_NEAR(shadow.x / shadow.z, 0.5, 0.02);
    EXPECT_NEAR(shadow.y / shadow.z, -1, 0.02);
  }
}

TEST_P(Precision, ASceneFarFromTheOriginGivesTheSameImage) {
  Project project = busy_project();
  const Estimate near = simulate(device(), project, scaled(3e5)).image().energy(kAllClasses);
  const Vec3 shift{9e4, -7e4, 8e4};
  project.source.position_mm = to_array(to_vec3(project.source.position_mm) + shift);
  for (Body& body : project.bodies) body.center_mm = to_array(to_vec3(body.center_mm) + shift);
  EXPECT_NEAR(simulate(device(), project, scaled(3e5)).image().energy(kAllClasses).mean, near.mean,
              kSigmas * near.error);
}

}  // namespace
}  // namespace skiagram
