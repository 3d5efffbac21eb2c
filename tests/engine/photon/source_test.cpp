#include <numbers>
#include <numeric>

#include "engine/io/number_table.hpp"
#include "engine/materials/energy_absorption.hpp"
#include "engine/run/scene_checks.hpp"
#include "tests/engine/support.hpp"

namespace skiagram {
namespace {

double kerma_at(Project project, Vec3 point) {
  project.exposure.kerma_point_mm = to_array(point);
  return Preparer().prepare_source(project)->exposure.air_kerma_mgy;
}

BeamQuality quality_at_one_metre(const Project& project) {
  return quality_of(Preparer().prepare_source(project)->source->emitter(0).radiation().at_one_metre());
}

// Of the image's signal along its rows, in mm2.
Estimate variance_across(const PhotonSolver& solver) {
  const ViewGeometry& view = solver.image().view();
  const std::vector<float> image = solver.read({});
  const std::vector<float> errors = solver.read({kAllClasses, ImageQuantity::error});
  const double sum = std::reduce(image.begin(), image.end(), 0.0);
  const auto squared = [&](std::size_t pixel) {
    return std::pow((static_cast<double>(pixel % view.columns) + 0.5 - view.columns / 2.0) * view.column_mm(),
                    2);
  };
  Estimate variance;
  for (std::size_t pixel = 0; pixel < image.size(); ++pixel)
    variance.mean += image[pixel] * squared(pixel) / sum;
  for (std::size_t pixel = 0; pixel < image.size(); ++pixel)
    variance.error = std::hypot(variance.error, errors[pixel] * (squared(pixel) - variance.mean) / sum);
  return variance;
}

TEST(AirKerma, MatchesNist) {
  REQUIRE_REFERENCE_FILES();
  const NumberTable table = NumberTable::read(reference_dir() / "reference/nist/air.csv");
  const std::vector<double> kev = table.column(0);
  const std::vector<double> absorption = table.column(2);
  int compared = 0;
  for (std::size_t row = 0; row < kev.size(); ++row) {
    if (kev[row] < 5 || kev[row] > 800) continue;
    EXPECT_NEAR(air_kerma_per_fluence(kev[row]) / (kev[row] * absorption[row] * 1.602176634e-8), 1, 0.004)
        << kev[row];
    ++compared;
  }
  EXPECT_GT(compared, 15);
}

ON_EACH_DEVICE(Sources);

TEST_P(Sources, GiveTheSameKermaPerMasInAnyField) {
  Project project = tube_project();
  project.bowtie = {.kind = BowtieKind::cylinder, .edge_mm = 20};
  const std::array points{Vec3{0, 0, 0}, Vec3{70, 0, 40}, Vec3{-40, 100, -70}};
  for (const Vec3 point : points)
    project.meters.push_back(
        {.name = std::to_string(project.meters.size()), .center_mm = to_array(point), .diameter_mm = 16});
  project.meters[1].shape = MeterShape::disc;
  project.meters[1].rotation_deg = {30, 0, 0};

  for (const FieldKind field : {FieldKind::detector, FieldKind::round, FieldKind::size}) {
    project.source.field = field;
    project.source.field_diameter_mm = 290;
    project.source.field_mm = {260, 250};
    project.source.field_offset_mm = {0, 0};
    if (field == FieldKind::size) project.source.field_offset_mm = {20, -15};
    const PhotonSolver solver = simulate(device(), project, scaled(2e6));
    for (std::size_t i = 0; const MeterReading& meter : solver.meters()) {
      const Estimate found = meter.kerma_mgy * solver.scene().photons();
      // The bowtie curves a little within a meter.
      EXPECT_NEAR(found.mean, kerma_at(project, points.at(i++)), kSigmas * found.error + 0.004 * found.mean)
          << meter.name;
      EXPECT_LT(found.relative_error(), 0.02);
    }
  }
}

TEST_P(Sources, CollimatedToAnyDetectorFillItAndNoMore) {
  Project tilted = vacuum_project();
  tilted.detector.tilt_deg = {25, 10, -30};
  tilted.detector.offset_mm = {90, -40};
  Project curved = vacuum_project();
  curved.detector = {
      .size_mm = {1200, 100}, .pixels = {15, 15}, .offset_mm = {100, 30}, .curved = true, .radius_mm = 900};
  for (Project project : {tilted, curved}) {
    const PhotonSolver solver = simulate(device(), project, scaled(4e5));
    EXPECT_NEAR(solver.image().energy(kAllClasses).mean, 60, 60 * 1e-4);

    // Each pixel's share is its solid angle.
    const ViewGeometry& view = solver.image().view();
    std::vector<double> counts;
    std::vector<double> angles;
    for (const float value : solver.read({})) {
      const Index3 pixel = grid_index(counts.size(), {15, 15, 1});
      double angle = 0;
      for_each_index({}, {4, 4, 1}, [&](Index3 part) {
        const double u = (pixel.x + (part.x + 0.5) / 4) / 7.5 - 1;
        const Vec3 line = view.detector_point(u, (pixel.y + (part.y + 0.5) / 4) / 7.5 - 1) - view.source();
        angle += dot(line, view.panel.normal_at(u * view.panel.half_width)) / std::pow(length(line), 3);
      });
      angles.push_back(angle);
      counts.push_back(value * view.pixel_area_mm2() / 60 * static_cast<double>(scaled(4e5)));
    }
    expect_distribution(counts, angles);

    project.detector.image_mode = ImageMode::expected;
    const Estimate traced = simulate(device(), project, 20000).image().energy(kAllClasses);
    EXPECT_NEAR(traced.mean, 60, kSigmas * traced.error + 60 * 1e-4);
  }
}

TEST_P(Sources, WidenASlitByTheirSpotAndTheirMotion) {
  constexpr double kOwnVariance = (0.1 * 0.1 + 1) / 12;  // of a pixel, and of the beam
  for (const ImageMode mode : {ImageMode::exposure, ImageMode::expected}) {
    Project project = pencil_project();
    project.source.field_mm = {1, 20};
    project.detector = {.size_mm = {12, 30}, .pixels = {120, 8}, .image_mode = mode};
    const auto expect_variance = [&](double mm2) {
      const Estimate found =
          variance_across(simulate(device(), project, mode == ImageMode::exposure ? 200'000 : 4'000'000));
      EXPECT_NEAR(found.mean, mm2 + kOwnVariance, kSigmas * found.error + 2e-3);
      EXPECT_LT(found.relative_error(), 0.02);
    };
    project.source.focal_spot_mm = {2, 1};
    expect_variance(4.0 / 12);
    project.source.spot_profile = SpotProfile::gaussian;
    expect_variance(std::pow(2 / 2.35482, 2));

    project.source.focal_spot_mm = {0, 0};
    project.scan.blur_deg = 1;
    expect_variance(0);
    project.scan.blur_moves_detector = false;
    expect_variance(std::pow(500 * std::numbers::pi / 180, 2) / 12);
  }
}

TEST(Tubes, MatchAMeasuredBeam) {
  Project project = tube_project();
  project.source.output_ugy_per_mas = 55;
  for (const double hvl : {2.2, 4.5}) {
    project.source.hvl_mm_al = hvl;
    EXPECT_NEAR(quality_at_one_metre(project).hvl1_mm_al, hvl, 1e-6);
    EXPECT_NEAR(quality_at_one_metre(project).air_kerma_ugy_per_mas, 55, 1e-6);
  }
  project.source.hvl_mm_al = 40;
  EXPECT_THAT(input_error_of([&] { quality_at_one_metre(project); }),
              AllOf(HasSubstr("source.hvl_mm_al"), HasSubstr("not to 40")));
}

TEST(Tubes, GiveAMeasuredBowtieProfileBack) {
  Project project = tube_project();
  project.surroundings = "air";
  project.detector.size_mm = {1500, 100};
  project.bowtie = {
      .kind = BowtieKind::measured, .angles_deg = {0, 8, 16, 22}, .relative_kerma = {20, 14, 5, 2}};
  for (std::size_t i = 1; i < 4; ++i) {
    const double angle = project.bowtie.angles_deg[i] * std::numbers::pi / 180;
    for (const double side : {-1000, 1000}) {
      EXPECT_NEAR(kerma_at(project, {side * std::sin(angle), 1000 * std::cos(angle) - 1000, 0}) /
                      kerma_at(project, {}),
                  project.bowtie.relative_kerma[i] / 20, 1e-5);
    }
  }
}

TEST(Tubes, DimTheAnodesSideAndSayWhenTheyClamp) {
  Project project = tube_project();
  for (const auto& [side, towards] : {std::pair{AnodeSide::top, Vec3{0, 0, 100}},
                                      {AnodeSide::bottom, {0, 0, -100}},
                                      {AnodeSide::left, {-100, 0, 0}},
                                      {AnodeSide::right, {100, 0, 0}}}) {
    project.source.anode_side = side;
    EXPECT_LT(kerma_at(project, towards), 0.85 * kerma_at(project, -towards));
  }
  EXPECT_THAT(check_set_up(*Preparer().prepare(project)), testing::IsEmpty());
  project.source.anode_angle_deg = 7;
  EXPECT_THAT(check_set_up(*Preparer().prepare(project)).at(0).message,
              HasSubstr("gets the spectrum of 3 degrees"));
}

TEST(Tubes, RefuseImpossibleSettings) {
  const auto error_after = [](auto change) {
    Project project = tube_project();
    change(project);
    return input_error_of([&] { Preparer().prepare(project); });
  };
  EXPECT_THAT(error_after([](Project& p) { p.source.kv = 320; }),
              AllOf(HasSubstr("source.kv"), HasSubstr("import a spectrum")));
  EXPECT_THAT(error_after([](Project& p) { p.source.anode = Anode::rhodium; }), HasSubstr("20 to 50 kV"));
  EXPECT_THAT(error_after([](Project& p) { p.source.filters_mm["Cu"] = -1; }),
              HasSubstr("source.filters_mm: -1 is not allowed"));
  EXPECT_THAT(error_after([](Project& p) { p.source.filters_mm["lead"] = 30; }),
              HasSubstr("less than a billionth"));
  EXPECT_THAT(error_after([](Project& p) { p.source.spectrum = SpectrumKind::line; }),
              HasSubstr("how many photons an mAs gives"));
  EXPECT_THAT(error_after([](Project& p) { p.detector.tilt_deg = {180, 0, 0}; }),
              HasSubstr("faces the source"));
  EXPECT_THAT(error_after([](Project& p) {
                p.exposure = {.scale = ExposureScale::air_kerma, .kerma_point_mm = {500, 0, 0}};
              }),
              HasSubstr("outside the field"));
}

}  // namespace
}  // namespace skiagram
