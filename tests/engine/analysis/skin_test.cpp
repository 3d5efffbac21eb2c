#include <fmt/format.h>

#include <numbers>

#include "engine/run/result.hpp"
#include "tests/engine/support.hpp"

namespace skiagram {
namespace {

// A slab of water whose face is at the reference point, 850 mm from the source.
Project slab_under_events(const ScratchFolder& folder, const std::string& events) {
  Project project = tube_project();
  project.source.anode_side = AnodeSide::none;
  project.detector.pixels = {2, 2};
  project.scan = {.path = ScanPath::poses, .poses_file = folder.write("events.csv", events)};
  project.exposure.scale = ExposureScale::events;
  project.dose = {.by_material = false, .skin = true};
  project.bodies = {solid("Slab", BodyShape::box, "water", {120, 60, 120}, {0, -120, 0})};
  return project;
}

Outcome outcome_of(const Device& device, const Project& project) {
  PhotonSolver solver(device);
  solver.load(Preparer().prepare(project));
  PatientStudy study(solver.scene());
  Run run(solver);
  while (!run.finished()) {
    run.advance(1);
    if (run.view_finished()) study.add_view(solver);
  }
  Outcome outcome = conclude(solver, run);
  study.complete(solver, outcome);
  outcome.scale(solver.scene().photons());
  return outcome;
}

ON_EACH_DEVICE(Skin);

TEST_P(Skin, EachEventGivesItsAirKermaAtItsReferencePoint) {
  const ScratchFolder folder;
  Project project = slab_under_events(
      folder,
      "primary_deg,secondary_deg,kv,cu_mm,air_kerma_mgy,sod_mm,sid_mm,field_side_mm,table_z_mm\n"
      "0,0,60,0,100,1000,1200,40,0\n90,0,110,0.9,30,700,1000,30,0\n0,-90,80,0.2,55,800,1300,50,20\n");
  project.bodies.clear();
  project.dose = {.grid = DoseGridKind::none};
  project.run.histories = static_cast<std::int64_t>(scaled(4e5));
  for (const Vec3 place : {Vec3{0, -150, 0}, {150, 0, 0}, {0, 0, -170}})
    project.meters.push_back(
        {.name = std::to_string(project.meters.size()), .center_mm = to_array(place), .diameter_mm = 12});
  const Outcome outcome = outcome_of(device(), project);
  for (std::size_t i = 0; const double mgy : {100, 30, 55}) {
    const Estimate found = outcome.meters[i++].kerma_mgy;
    EXPECT_NEAR(found.mean, mgy, kSigmas * found.error + 0.002 * mgy);
  }
}

TEST_P(Skin, ThePeakIsWhereFieldsOverlapAndIsSharedByTheirKerma) {
  const ScratchFolder folder;
  Project project = slab_under_events(folder,
                                      "event,primary_deg,air_kerma_mgy,field_side_mm,table_x_mm\nA,0,3000,70,"
                                      "12\nB,0,1000,70,-12\nMiss,0,500,20,50\n");
  project.run.histories = static_cast<std::int64_t>(scaled(1.5e6));
  project.meters = {
      {.name = "Skin", .shape = MeterShape::box, .center_mm = {0, -149, 0}, .size_mm = {10, 2, 20}}};
  const Outcome outcome = outcome_of(device(), project);
  const SkinDose& skin = outcome.skin.value();
  const Estimate in_meter = outcome.meters[0].energy_kev * (units::kMgyPerKevPerGram / 0.4);
  // Backscatter varies by under 1 % over the overlap.
  EXPECT_NEAR(skin.peak_mgy.mean, in_meter.mean,
              kSigmas * std::hypot(skin.peak_mgy.error, in_meter.error) + 0.01 * in_meter.mean);
  EXPECT_NEAR(skin.peak_place.y, -149, 1e-3);
  EXPECT_LT(std::abs(skin.peak_place.x), 8);
  ASSERT_EQ(skin.shares.size(), 3);
  EXPECT_EQ(skin.shares[0].event, "A");
  EXPECT_NEAR(skin.shares[0].share, 0.75, 0.03);
  EXPECT_LT(skin.shares[2].share, 0.005);
  // Field A alone passes 2 Gy. It is 39.7 mm a side on the skin, and its edge is near half of its dose.
  EXPECT_NEAR(skin.cm2_above(2000), 3.97 * 3.97, 2);
  EXPECT_EQ(skin.cm2_above(10'000), 0);
}

TEST_P(Skin, NoiseDoesNotRaiseThePeakAndItsErrorIsHonest) {
  const ScratchFolder folder;
  Project project = slab_under_events(folder, "primary_deg,air_kerma_mgy,field_side_mm\n0,1000,150\n");
  project.bodies[0] = solid("Slab", BodyShape::box, "water", {80, 4, 80}, {0, -148, 0});
  project.run.histories = 20'000'000;
  const double truth = outcome_of(device(), project).skin->peak_mgy.mean;
  project.run.histories = 200'000;
  constexpr int kSeeds = 40;
  double peaks = 0;
  double squares = 0;
  double highest = 0;
  double errors = 0;
  for (int seed = 2; seed < 2 + kSeeds; ++seed) {
    project.run.seed = seed;
    const SkinDose skin = outcome_of(device(), project).skin.value();
    peaks += skin.peak_mgy.mean / kSeeds;
    squares += skin.peak_mgy.mean * skin.peak_mgy.mean / kSeeds;
    errors += skin.peak_mgy.error / kSeeds;
    highest += std::ranges::max(skin.mgy) / kSeeds;
  }
  EXPECT_GT(highest, 1.2 * truth);
  EXPECT_NEAR(peaks, truth, kSigmas * errors * std::sqrt(1.0 / kSeeds + 0.01));
  EXPECT_NEAR(std::sqrt(squares - peaks * peaks) / errors, 1, kSigmas / std::sqrt(2.0 * kSeeds));
}

TEST(SkinSurface, ABallHasItsAreaAndNoSkinRoundItsLung) {
  Project project = vacuum_project();
  project.dose = {.skin = true, .skin_of = "Ball"};
  project.bodies = {solid("Ball", BodyShape::ellipsoid, "water", {100, 100, 100}),
                    solid("Lung", BodyShape::ellipsoid, "lung", {50, 50, 50}),
                    solid("Table", BodyShape::box, "water", {100, 10, 100}, {0, 70, 0})};
  const SkinSurface surface(*Preparer().prepare(project));
  double mm2 = 0;
  for (const SkinPoint& point : surface.points()) {
    mm2 += point.area_mm2;
    EXPECT_GT(dot(point.normal, point.place), 45);
  }
  EXPECT_NEAR(mm2 / (std::numbers::pi * 100 * 100), 1, 0.02);
  project.dose.skin_of.clear();
  EXPECT_THAT(input_error_of([&] { Preparer().prepare(project); }),
              HasSubstr("dose.skin_of: There are several bodies"));
}

}  // namespace
}  // namespace skiagram
