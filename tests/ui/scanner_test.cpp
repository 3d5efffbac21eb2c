#include <QComboBox>
#include <QSlider>
#include <QTreeWidget>

#include "tests/ui/driver.hpp"
#include "ui/model/edits.hpp"
#include "ui/window/workspace.hpp"

namespace skiagram::ui {
namespace {

using Scanners = Window;

double body_dose(Simulation& simulation) {
  return simulation.dose()->table.value().bodies.at(0).dose_mgy().mean;
}

TEST_F(Scanners, RescaleWithoutANewRun) {
  choose_in_menu({"File", "New"});
  choose_in_tree("Detector");
  for (const int side : {0, 1}) type_into("pixels", "32", side);
  choose_in_tree("Run");
  type_into("seconds", "0.2");
  choose_in_menu({"Add", "Box"});
  choose_in_menu({"Add", "Meter", "Sphere"});
  ASSERT_TRUE(settle());
  const Progress progress = simulation().status().progress;
  const double dose = body_dose(simulation());
  const double kerma = simulation().dose()->meters.at(0).kerma_mgy.mean;
  const double energy = simulation().dose()->meters.at(0).energy_kev.mean;
  const float signal = shown_image().at(0);
  const auto* table = qobject_cast<QTreeWidget*>(window->workspace().tabs->widget(0));
  ASSERT_NE(table, nullptr);
  const QTreeWidgetItem* energies = table->findItems("Energy left in meters", Qt::MatchExactly).at(0);
  ASSERT_EQ(energies->childCount(), 1);
  EXPECT_EQ(energies->child(0)->text(2), QString::number(energy, 'g', 3) + " keV");
  if (const QString pictures = qEnvironmentVariable("SKIAGRAM_PICTURES"); !pictures.isEmpty()) {
    EXPECT_TRUE(window->grab().save(pictures + "/meter.png"));
  }
  EXPECT_EQ(simulation().image()->unit, "keV");

  choose_in_tree("Exposure");
  type_into("mas", "30");
  ASSERT_TRUE(settle());
  EXPECT_NEAR(body_dose(simulation()) / dose, 3, 1e-6);
  EXPECT_NEAR(simulation().dose()->meters.at(0).kerma_mgy.mean / kerma, 3, 1e-6);
  EXPECT_NEAR(simulation().dose()->meters.at(0).energy_kev.mean / energy, 3, 1e-6);
  EXPECT_NEAR(shown_image().at(0) / signal, 3, 0.01);

  // A scale that cannot be met loses nothing.
  set_field(window->document(), "exposure", "scale", "ctdi_vol");
  ASSERT_TRUE(wait_for(RunState::invalid));
  press("Ctrl+Z");
  ASSERT_TRUE(settle());
  EXPECT_EQ(simulation().state(), RunState::finished);
  EXPECT_EQ(simulation().status().progress.transport_seconds, progress.transport_seconds);

  // Nor does a saved result need one.
  simulation().save_result(folder.path() / "saved.h5").get();
  window->document().history().setClean();
  answer_file_dialog(folder.path() / "saved.h5");
  press("Ctrl+O");
  ASSERT_TRUE(settle());
  choose_in_tree("Exposure");
  type_into("mas", "5");
  ASSERT_TRUE(settle());
  EXPECT_TRUE(simulation().shows_saved_result());
  EXPECT_NEAR(body_dose(simulation()) / dose, 0.5, 1e-6);
  EXPECT_NEAR(shown_image().at(0) / signal, 0.5, 0.01);
}

TEST_F(Scanners, OfferEachEnergyBinAndStepThroughAListOfPoses) {
  open("step_wedge.toml",
       {"run.histories=2e4", "detector.pixels=32,32", "sensor.kind=counting", "sensor.thresholds_kev=10,45",
        "scan.path=poses",
        "scan.poses_file=" + folder.write("poses.csv", "primary_deg\n0\n20\n40\n").string()});
  ASSERT_TRUE(settle());
  EXPECT_EQ(find<QSlider>("view")->maximum(), 2);
  find<QSlider>("view")->setValue(2);
  find<QComboBox>("energy bin")->setCurrentText("≥ 45 keV");
  ASSERT_TRUE(settle());
  EXPECT_EQ(simulation().image()->view_number, 2U);
  EXPECT_EQ(simulation().image()->choice.layer, 2U);

  set_field(window->document(), "sensor", "kind", "ideal");
  ASSERT_TRUE(settle());
  EXPECT_EQ(simulation().image()->choice.layer, 0U);
  EXPECT_FALSE(find<QComboBox>("energy bin")->isVisible());
}

TEST_F(Scanners, OpenEveryPreset) {
  const QString pictures = qEnvironmentVariable("SKIAGRAM_PICTURES");
  const std::array tables{"Source", "Sensor", "Scan", "Bowtie", "Study", "Exposure"};
  const std::array titles{"Chest", "Mammo", "Breast", "Cone", "Helical", "C-arm"};
  for (std::size_t i = 0; i < titles.size(); ++i) {
    window->document().history().setClean();
    choose_in_menu({"File", "New from", titles.at(i)});
    window->document().edit("Hurry", [&](Project& project) {
      project.run = {.histories = pictures.isEmpty() ? 5'000 : 1'000'000};
      if (pictures.isEmpty()) project.detector.pixels = {32, 16};
    });
    choose_in_tree(tables.at(i));
    window->workspace().tabs->setCurrentIndex(i % 2 == 0 ? 1 : 0);
    ASSERT_TRUE(settle());
    EXPECT_EQ(simulation().state(), RunState::finished) << titles.at(i);
    EXPECT_FALSE(simulation().dose()->is_per_photon);
    if (pictures.isEmpty()) continue;
    QTest::qWait(300);
    EXPECT_TRUE(window->grab().save(QString("%1/preset-%2.png").arg(pictures).arg(i)));
  }
}

}  // namespace
}  // namespace skiagram::ui
