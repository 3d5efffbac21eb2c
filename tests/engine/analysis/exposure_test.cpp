#include <numbers>

#include "engine/materials/energy_absorption.hpp"
#include "engine/run/result.hpp"
#include "tests/engine/support.hpp"

namespace skiagram {
namespace {

ExposureFigures figures_of(const Project& project) {
  return Preparer().prepare_source(project)->exposure;
}

Project ct_project() {
  Project project = tube_project();
  project.surroundings = "air";
  project.source.kv = 120;
  project.source.position_mm = {0, -570, 0};
  project.detector = {.distance_mm = 1040, .size_mm = {900, 20 * 1040 / 570.0}, .curved = true};
  project.scan = {.path = ScanPath::circle, .views = 10};
  project.exposure = {
      .scale = ExposureScale::mas, .mas = 100, .ctdi = true, .ctdi_phantom = CtdiPhantom::head};
  return project;
}

TEST(Exposures, AreTheSameInEachMeasure) {
  Project project = tube_project();
  project.source.anode_side = AnodeSide::none;
  project.detector.size_mm = {30, 30};
  const ExposureFigures by_mas = figures_of(project);
  EXPECT_NEAR(by_mas.kap_gy_cm2, by_mas.air_kerma_mgy / 1000 * 2 * 2, 2e-3 * by_mas.kap_gy_cm2);
  project.exposure = {.scale = ExposureScale::air_kerma, .air_kerma_mgy = 3 * by_mas.air_kerma_mgy};
  EXPECT_NEAR(figures_of(project).mas.value_or(0), 3, 1e-9);
  project.exposure = {.scale = ExposureScale::kap, .kap_gy_cm2 = 5 * by_mas.kap_gy_cm2};
  EXPECT_NEAR(figures_of(project).mas.value_or(0), 5, 1e-9);
}

TEST(Exposures, GiveCtdiFromTheKermaAndThePitch) {
  Project project = ct_project();
  Preparer preparer;
  const ExposureFigures axial = preparer.prepare_source(project)->exposure;
  const Ctdi ctdi = axial.ctdi.value_or(Ctdi{});
  EXPECT_NEAR(ctdi.collimation_mm, 20, 1e-9);
  // Air scatters about 1 % more into the chamber.
  EXPECT_NEAR(ctdi.free_in_air_mgy.mean, 1.005 * axial.air_kerma_mgy,
              kSigmas * ctdi.free_in_air_mgy.error + 0.005 * axial.air_kerma_mgy);
  EXPECT_NEAR(ctdi.weighted_mgy.mean, (ctdi.centre_mgy.mean + 2 * ctdi.periphery_mgy.mean) / 3, 1e-9);
  EXPECT_LT(ctdi.weighted_mgy.relative_error(), 0.005);
  EXPECT_EQ(ctdi.volume_mgy, ctdi.weighted_mgy);

  // Five rotations of the same charge each, at a pitch of 1.25.
  project.scan = {.path = ScanPath::helix, .views = 50, .step_deg = 36, .feed_mm = 2.5};
  project.exposure = {.scale = ExposureScale::ctdi_vol,
                      .ctdi_vol_mgy = ctdi.weighted_mgy.mean / 1.25,
                      .ctdi_phantom = CtdiPhantom::head};
  EXPECT_NEAR(preparer.prepare_source(project)->exposure.mas.value_or(0), 500, 1e-6);
  project.source.position_mm[2] = -300;
  EXPECT_NEAR(preparer.prepare_source(project)->exposure.mas.value_or(0), 500, 500 * kSigmas * 0.005)
      << "wherever the helix starts";
}

ON_EACH_DEVICE(Dosimetry);

TEST_P(Dosimetry, ReadFluenceOnceOnAFaceAndTheEnergyOfABody) {
  Project project = pencil_project(50);
  project.dose.by_material = true;
  project.bodies = {solid("Slab", BodyShape::box, "water", {100, 100, 100}),
                    solid("Core", BodyShape::cylinder, "water", {30, 30, 60})};
  project.meters = {{.name = "Face",
                     .shape = MeterShape::rectangle,
                     .center_mm = {0, -50, 0},
                     .sides_mm = {10, 20},
                     .bin_kev = 5},
                    {.name = "Panel", .shape = MeterShape::disc, .center_mm = {0, 500, 0}},
                    {.name = "Core", .shape = MeterShape::cylinder, .size_mm = {30, 30, 60}}};
  const PhotonSolver solver = simulate(device(), project, scaled(3e5));
  const std::vector<MeterReading> meters = solver.meters();
  EXPECT_NEAR(meters[0].primary_fluence.at(9).mean * 200, 1, 1e-3);
  EXPECT_NEAR(meters[0].primary_kerma_mgy.mean * 200 / air_kerma_per_fluence(50), 1, 1e-3);
  EXPECT_GT(meters[0].kerma_mgy.mean, 1.01 * meters[0].primary_kerma_mgy.mean);
  EXPECT_NEAR(meters[1].primary_fluence.at(49).mean * std::numbers::pi * 100 * 50,
              solver.image().energy(only(ImageClass::primary)).mean, 1e-3);
  EXPECT_NEAR(meters[2].energy_kev.mean / dose_table(solver).bodies[1].energy_kev.mean, 1, 1e-4);

  // With electrons at rest, dose is kerma in the medium.
  const auto water = substance_named("water");
  double kerma = 0;
  for (std::size_t bin = 1; bin < 50; ++bin) {
    const double kev = static_cast<double>(bin) + 0.5;
    const std::vector<double> absorption = energy_absorption(*water, {kev, 50});
    kerma += meters[2].scatter_fluence[bin].mean * kev * absorption[0] +
             meters[2].primary_fluence[bin].mean * 50 * absorption[1];
  }
  const Estimate dose = dose_table(solver).bodies[1].dose_mgy();
  EXPECT_NEAR(kerma * 1.602176634e-8, dose.mean, kSigmas * dose.error + 0.003 * dose.mean);
}

TEST_P(Dosimetry, GiveGlandularTissueItsShareOfAMixture) {
  // Thin layers of the two tissues side by side are the mixture, made explicit.
  Project layered = vacuum_project(18);
  layered.dose.by_material = true;
  layered.detector.size_mm = {30, 30};
  Project mixed = layered;
  const Index3 size{1, 400, 1};
  std::vector<std::uint8_t> labels(400);
  for (std::size_t i = 0; i < labels.size(); ++i) labels[i] = i % 4 == 1 || i % 8 == 6 ? 1 : 0;
  layered.bodies = {
      voxel_body("Breast", VoxelVolume::from_labels(size, {60, 0.1, 60}, labels), {"adipose", "glandular"})};
  const double gland = 3 * 1.04 / (3 * 1.04 + 5 * 0.93);
  mixed.materials = {{.name = "mix", .mass_fractions = {{"Glandular", gland}, {"adipose", 1 - gland}}}};
  mixed.bodies = {solid("Breast", BodyShape::box, "mix", {60, 40, 60})};

  const DoseTable explicit_table = dose_table(simulate(device(), layered, scaled(5e5)));
  const DoseRow pure = explicit_table.glandular.value_or(DoseRow{});
  const DoseRow share = dose_table(simulate(device(), mixed, scaled(5e5))).glandular.value_or(DoseRow{});
  EXPECT_NEAR(pure.dose_mgy().mean / explicit_table.materials[1].dose_mgy().mean, 1, 1e-5);
  EXPECT_NEAR(share.mass_g / pure.mass_g, 1, 1e-5);
  // The layers' centre of mass is 0.02 mm off the mixture's.
  EXPECT_NEAR(
      share.dose_mgy().mean, pure.dose_mgy().mean,
      kSigmas * std::hypot(share.dose_mgy().error, pure.dose_mgy().error) + 0.003 * pure.dose_mgy().mean);
}

}  // namespace
}  // namespace skiagram
