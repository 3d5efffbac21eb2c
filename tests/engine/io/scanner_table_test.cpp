#include <fmt/format.h>

#include "engine/io/spectrum_import.hpp"
#include "tests/engine/support.hpp"

namespace skiagram {
namespace {

Project with_poses(const ScratchFolder& folder, const std::string& table) {
  Project project = tube_project();
  project.scan = {.path = ScanPath::poses, .poses_file = folder.write("poses.csv", table)};
  return Preparer().prepare_source(project)->project;
}

void expect_same_pose(const ViewGeometry& a, const ViewGeometry& b) {
  EXPECT_NEAR(length(a.source() - b.source()), 0, 1e-6);
  EXPECT_NEAR(length(a.detector_point(1, 1) - b.detector_point(1, 1)) +
                  length(a.detector_point(-1, 1) - b.detector_point(-1, 1)),
              0, 1e-6);
}

TEST(Poses, RepeatAHelixAboutAnyAxisFromItsOwnTable) {
  Project helix = tube_project();
  helix.scan = {.path = ScanPath::helix,
                .views = 5,
                .start_deg = 10,
                .isocenter_mm = {5, 0, 7},
                .axis = {1, 0, 2},
                .feed_mm = 3};
  std::string table =
      "View;Source X "
      "(cm);source_y_cm;source_z_cm;detector_x_cm;detector_y_cm;detector_z_cm;u_x;u_y;u_z;v_x;v_y;v_z\n";
  for (std::uint32_t number = 0; number < 5; ++number) {
    const ViewGeometry view = view_geometry(helix, number);
    table += std::to_string(number + 1);
    for (const Vec3 v : {view.source() / 10, view.panel.centre / 10, view.panel.across * 0.4, view.panel.up})
      table += fmt::format(";{};{};{}", v.x, v.y, v.z);
    table += "\r\n\r\n";
  }
  std::ranges::replace(table, '.', ',');
  const ScratchFolder folder;
  const Project listed = with_poses(folder, "Scan of 2 May\n" + table);
  ASSERT_EQ(view_count(listed.scan), 5);
  for (std::uint32_t number = 0; number < 5; ++number)
    expect_same_pose(view_geometry(listed, number), view_geometry(helix, number));
}

TEST(Poses, FollowDicomsAnglesForACArm) {
  Project project;
  project.source.position_mm = {0, 700, 0};
  project.source.direction = {0, -1, 0};
  project.scan = {.path = ScanPath::c_arm, .primary_deg = {90, 0}, .secondary_deg = {0, 90}};
  EXPECT_NEAR(length(view_geometry(project, 0).panel.centre - Vec3{800, 0, 0}), 0, 1e-9)
      << "at the patient's left";
  EXPECT_NEAR(length(view_geometry(project, 1).panel.centre - Vec3{0, 0, 800}), 0, 1e-9) << "at the head";

  const ScratchFolder folder;
  const Project listed = with_poses(folder, "primary_deg,secondary_deg,kV,mAs\n30,-20,70,1\n0,0,90,3\n");
  Project typed = tube_project();
  typed.scan = {.path = ScanPath::c_arm, .primary_deg = {30}, .secondary_deg = {-20}};
  expect_same_pose(view_geometry(listed, 0), view_geometry(typed, 0));
  EXPECT_EQ(view_kv(listed, 1), 90);
  EXPECT_THAT(view_charges(listed), testing::ElementsAre(1, 3));
}

TEST(Poses, SweepAndStepAsTheirSettingsSay) {
  Project project;
  project.scan = {.path = ScanPath::tomosynthesis,
                  .views = 3,
                  .span_deg = 90,
                  .sweep = Sweep::line,
                  .still_view_share = 2};
  EXPECT_NEAR(length(view_geometry(project, 3).source() - Vec3{1000, -1000, 0}), 0, 1e-9);
  EXPECT_NEAR(length(view_geometry(project, 3).panel.centre - Vec3{-500, 500, 0}), 0, 1e-9);
  EXPECT_THAT(view_charges(project), testing::ElementsAre(6, 1, 1, 1));

  project.scan = {.path = ScanPath::step_and_shoot,
                  .views = 4,
                  .stations = 250'000,
                  .station_mm = 0.1,
                  .modulation = Modulation::angle,
                  .current_at = {45, 135},
                  .current = {1, 4}};
  EXPECT_NEAR(length(view_geometry(project, 999'997).source() - Vec3{1000, 0, 24'999.9}), 0, 1e-6);
  const std::vector<double> charges = view_charges(project);
  EXPECT_THAT(std::span(charges).first(5),
              testing::Pointwise(testing::DoubleNear(1e-12), {1.5, 2.5, 3.5, 2.5, 1.5}));
}

TEST(Poses, RefuseGapsAndMixedUnits) {
  const ScratchFolder folder;
  const auto error_of = [&](const std::string& table) {
    return input_error_of([&] { with_poses(folder, table); });
  };
  const std::string header =
      "view,source_x_mm,source_y_mm,source_z_mm,detector_x_mm,detector_y_mm,detector_z_mm\n0,0,-1000,0,0,500,"
      "0\n";
  EXPECT_THAT(error_of(header + "1,0,,0,0,500,0\n"),
              AllOf(HasSubstr("poses.csv:3"), HasSubstr("gap in column \"source_y_mm\"")));
  EXPECT_THAT(error_of(header + "2,0,-1000,0,0,500,0\n"), HasSubstr("View 2 follows view 0"));
  EXPECT_THAT(error_of(header + "1,0,-100,0,0,50,0\n"), HasSubstr("mixed units"));
  EXPECT_THAT(error_of(header + "1,0,-100 cm,0,0,500,0\n"), HasSubstr("not a number"));
  EXPECT_THAT(error_of("source_x_mm,source_y_cm,source_z_mm\n0,1,2\n"), HasSubstr("mix units"));
  EXPECT_THAT(error_of("source_x,source_y,source_z\n0,1,2\n"), HasSubstr("has no unit"));
  EXPECT_THAT(error_of("primary_deg,kv\n0,400\n"),
              AllOf(HasSubstr("poses.csv:2"), HasSubstr("20 to 300 kV")));
}

TEST(Poses, NeverDropAColumnThatIsNearlyNamed) {
  const ScratchFolder folder;
  const Project listed =
      with_poses(folder, "Primary angle (deg),kVp,Tube current (mA)\n\u221230,70,1\n90,120,3\n");
  EXPECT_EQ(listed.scan.poses->motions.at(0).primary_deg, -30);
  EXPECT_EQ(view_kv(listed, 1), 120);
  EXPECT_THAT(view_charges(listed), testing::ElementsAre(1, 3));
  EXPECT_THAT(input_error_of([&] { with_poses(folder, "primary_deg,secondary_rad\n0,1\n"); }),
              HasSubstr("Call it secondary_deg"));

  Project twice = listed;
  twice.scan.kv = {80, 140};
  twice.scan.poses_file = folder.write("kv.csv", "primary_deg,kv\n0,70\n");
  EXPECT_THAT(input_error_of([&] { Preparer().prepare_source(twice); }), HasSubstr("gives the voltages too"));
}

TEST(ScannerTables, RefuseWhatWouldBeMisread) {
  const ScratchFolder folder;
  const auto error_of = [&](const std::string& text) {
    return input_error_of([&] { import_spectrum(folder.write("s.csv", text)); });
  };
  for (const std::string slip : {"20 keV,1", "2O,1", "n/a,1", "#REF!,1"})
    EXPECT_THAT(error_of("keV,photons\n" + slip + "\n30,5\n40,8\n"),
                AllOf(HasSubstr("s.csv:2"), HasSubstr("not a number")));
  EXPECT_THAT(error_of("2O,1\n30,5\n40,8\n"), HasSubstr("s.csv:1"));
  EXPECT_THAT(error_of("20\t1,000\n30\t900\n"), HasSubstr("thousands or decimals"));
  EXPECT_THAT(error_of("keV,80kV,120kV\n20,1,1\n30,2,3\n"), HasSubstr("which column"));
  EXPECT_THAT(error_of("keV,photons 80 kV,photons 120 kV\n20,1,1\n30,2,3\n"),
              HasSubstr("More than one column"));

  const Spectrum plain{{{10, 20, 1.125}, {20, 30, 0.375}}};
  EXPECT_EQ(import_spectrum(
                folder.write("t.csv", "Anode\tW\nkV\t30\nPhoton energy\tPhotons\n15\t1,125\n25\t0,375\n")),
            plain);
}

TEST(ScannerTables, RefuseCurrentsThatMissTheScan) {
  Project project = tube_project();
  project.scan = {.path = ScanPath::helix,
                  .views = 6,
                  .feed_mm = 40,
                  .modulation = Modulation::position,
                  .current_at = {1000, 1275},
                  .current = {1, 2}};
  const auto error = [&] { return input_error_of([&] { Preparer().prepare_source(project); }); };
  EXPECT_THAT(error(), HasSubstr("the source moves from 0 to 200 mm"));
  project.scan.path = ScanPath::circle;
  EXPECT_THAT(error(), HasSubstr("does not move"));
}

TEST(ScannerTables, AreTheListsThatCouldBeTyped) {
  const ScratchFolder folder;
  Project typed = tube_project();
  typed.bowtie = {.kind = BowtieKind::thickness, .angles_deg = {0, 4}, .thickness_mm = {2, 15}};
  typed.scan = {.path = ScanPath::helix,
                .views = 3,
                .feed_mm = 10,
                .modulation = Modulation::position,
                .current_at = {0, 20},
                .current = {100, 300}};
  Project read = typed;
  read.bowtie = {.kind = BowtieKind::file,
                 .file = folder.write("bowtie.csv", "Angle\tThickness\n(deg)\t(cm)\n0\t0.2\n4\t1.5\n")};
  read.scan.modulation = Modulation::file;
  read.scan.current_file = folder.write("current.csv", "position_mm,mA\n20,300\n0,100\n");
  const auto scene = Preparer().prepare_source(read);
  EXPECT_DOUBLE_EQ(scene->exposure.photons, Preparer().prepare_source(typed)->exposure.photons);
  EXPECT_THAT(view_charges(scene->project), testing::ElementsAre(100, 200, 300));
}

TEST(Spectra, AreReadInEachForm) {
  const ScratchFolder folder;
  const auto read = [&](const std::string& name, const std::string& text) {
    return import_spectrum(folder.write(name, text));
  };
  const Spectrum plain{{{10, 20, 1}, {20, 30, 3}}};
  EXPECT_EQ(read("a.csv", "15,1\n25,3\n"), plain);
  EXPECT_EQ(read("b.csv", "A 30 kV beam\n\nEnergy (eV);Photons\n15000;1,0\n25000;3,0\n;\n"), plain);
  EXPECT_EQ(
      read("c.csv", "bin_low_keV,bin_high_keV,bin_mid_keV,relative_photon_number\n10,20,15,1\n20,30,25,3\n"),
      plain);
  EXPECT_EQ(read("d.txt", "# energy_kev photons_per_kev\n15 0.1\n25 0.3\n").bins.back().weight, 3);
  EXPECT_EQ(read("e.dat", "10000 1\n20000 3\n30000 -1\n"), plain);

  const Spectrum spekpy =
      read("f.spk",
           "# Header Begin\n# file type: exported_spectrum\n# x: 0.000 [cm]; y: 0.000 [cm]; z: 50.000 [cm]; "
           "Tube Load: 2.000 [mAs];\n"
           "# [keV], [Photons keV^-1 cm^-2]\n# Header End: 5 lines\n5;1e-90;0\n15;1;0\n25;3;1\n");
  EXPECT_EQ(spekpy, (Spectrum{{{10, 20, 12500}, {20, 30, 37500}}, true}));

  EXPECT_THAT(input_error_of([&] { read("g.csv", "15,1\n25,3\n60,1\n"); }), HasSubstr("unevenly spaced"));
  EXPECT_THAT(input_error_of([&] { read("h.csv", "15000,1\n25000,3\n"); }), HasSubstr("if it is in eV"));
  EXPECT_THAT(input_error_of([&] { read("i.csv", "energy,photons\n15,1\n25,-3\n"); }), HasSubstr("i.csv:3"));
}

}  // namespace
}  // namespace skiagram
