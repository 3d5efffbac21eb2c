#include <QComboBox>
#include <QDoubleSpinBox>
#include <QDropEvent>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMimeData>
#include <QProcess>
#include <QTableWidget>

#include "engine/io/input_file.hpp"
#include "engine/io/project_file.hpp"
#include "tests/ui/driver.hpp"
#include "ui/plots/calibration_view.hpp"
#include "ui/slices/slices_panel.hpp"
#include "ui/support/form_dialog.hpp"
#include "ui/support/text.hpp"
#include "ui/window/workspace.hpp"

namespace skiagram::ui {
namespace {

namespace fs = std::filesystem;

class Patient : public Window {
 protected:
  fs::path phantoms() { return fs::absolute(reference_dir() / "reference/phantoms"); }

  fs::path unpacked(const std::string& series) {
    QProcess::execute("tar",
                      {"-C", qt(folder.path().string()), "-xJf", qt((phantoms() / "dicom.tar.xz").string())});
    return folder.path() / "dicom" / series;
  }

  void drop(const fs::path& file) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(qt(file.string()))});
    QDragEnterEvent enter(QPointF(9, 9), Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent release({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(window.get(), &enter);
    QCoreApplication::sendEvent(window.get(), &release);
    QCoreApplication::processEvents();
  }

  // Each of these answers the next dialog in turn.
  static void answer(std::vector<std::function<void(QWidget*)>> steps) {
    if (steps.empty()) return;
    when_dialog_opens([steps](QWidget* dialog) mutable {
      steps.front()(dialog);
      steps.erase(steps.begin());
      answer(steps);
    });
  }

  static void type(QWidget* dialog, const char* field, const QString& text) {
    auto* widget = dialog->findChild<QWidget*>(field);
    ASSERT_NE(widget, nullptr) << field;
    QTest::keyClick(widget, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(widget, text);
  }

  static void accept(QWidget* dialog) {
    QTest::mouseClick(static_cast<FormDialog*>(dialog)->ok(), Qt::LeftButton);
  }

  static QString text_of(const QWidget* dialog) {
    QStringList texts;
    for (const QLabel* label : dialog->findChildren<QLabel*>()) texts << label->text();
    return texts.join(' ');
  }

  // Until a first picture, since the run's end is of no interest.
  void wait_for_image() {
    ASSERT_TRUE(QTest::qWaitFor(
        [&] {
          return simulation().image() && simulation().is_current(simulation().image()->revision) &&
                 simulation().dose() && !window->workspace().busy();
        },
        120'000));
  }

  DoseRow row(const std::string& name) {
    const std::vector<DoseRow> rows = simulation().dose()->table.value().bodies;
    const auto found = std::ranges::find(rows, name, &DoseRow::name);
    return found == rows.end() ? DoseRow{} : *found;
  }

  std::string exported(const QStringList& menu, const std::string& name) {
    answer_file_dialog(folder.path() / name);
    choose_in_menu(QStringList{"File", "Export"} + menu);
    keep_with_pictures(folder.path() / name);
    return read_bytes(folder.path() / name, SIZE_MAX);
  }

  void label_bone_and_lens() {
    click_tool("Paint voxels");
    answer_with_keys("Bone");
    click_tool("New label");
    answer_with_keys("250");
    click_tool("Threshold");
    answer_with_keys("=Front");
    click_tool("New label");
    SliceView* axial = window->workspace().slices->findChildren<SliceView*>().front();
    drag(axial, axial->on_screen({-30, -30, 0}), axial->on_screen({30, -30, 0}));
  }

  void fill_in_scan(QWidget* dialog) {
    EXPECT_EQ(dialog->findChild<QLineEdit*>("Voltage")->text(), "120");
    EXPECT_FALSE(static_cast<FormDialog*>(dialog)->ok()->isEnabled());
    save_picture(dialog, "scan-dialog");
    type(dialog, "Collimation", "20");
    type(dialog, "Pitch", "1");
    type(dialog, "CTDIvol", "55");
    accept(dialog);
  }
};

TEST_F(Patient, FromADroppedTiltedSeriesToOrganDosesRtDoseAndAReport) {
  REQUIRE_REFERENCE_FILES();
  drop(unpacked("ge_head_tilt_uneven"));
  wait_for_image();
  save_picture(window.get(), "patient-radiograph");
  const double whole_g = row("Patient").mass_g;
  label_bone_and_lens();
  wait_for_image();
  save_picture(window.get(), "patient-labels");
  EXPECT_NEAR(row("Patient").mass_g, whole_g, 1e-3);
  // A stroke 60 mm long and 10 mm wide and deep, through brain.
  EXPECT_NEAR(row("Patient/=Front").mass_g, 1.04 * (6 + 0.785), 0.7);
  click_tool("Place the cursor");

  answer({[this](QWidget* dialog) { fill_in_scan(dialog); }});
  click_tool("CT Scan");
  ASSERT_TRUE(settle());
  ASSERT_TRUE(simulation().has_all_views());
  window->workspace().tabs->setCurrentIndex(0);
  save_picture(window.get(), "patient-scan");
  window->workspace().tabs->setCurrentIndex(1);
  save_picture(window.get(), "patient-histograms");
  // A head's soft tissue gets somewhat less than the CTDIvol, and bone several times that.
  EXPECT_NEAR(row("Patient/=Front").dose_mgy().mean, 45, 10);
  EXPECT_GT(row("Patient/Bone").dose_mgy().mean, 110);
  EXPECT_TRUE(row("Patient/Bone").is_cut);

  EXPECT_THAT(exported({"Organ Doses"}, "organs.csv"), HasSubstr("\"Patient/Bone\","));
  EXPECT_THAT(exported({"Dose as RTDOSE"}, "dose.dcm"), AllOf(HasSubstr("RTDOSE"), HasSubstr("QMNx85rKkkg")));
  EXPECT_THAT(exported({"Report as PDF"}, "report.pdf"), testing::StartsWith("%PDF"));

  const double bone_g = row("Patient/Bone").mass_g;
  answer_file_dialog(folder.path() / "head.toml");
  press("Ctrl+S");
  EXPECT_THAT(read_text(folder.path() / "head.toml", SIZE_MAX), testing::Not(HasSubstr("QMNx85rKkkg")));
  drop(folder.path() / "head.toml");
  wait_for_image();
  EXPECT_EQ(row("Patient/Bone").mass_g, bone_g);
}

TEST_F(Patient, ASeriesIsChosenAndItsCalibrationDragged) {
  REQUIRE_REFERENCE_FILES();
  const fs::path all = unpacked("");
  for (const char* other : {"transfer_syntaxes", "enhanced_ct"}) fs::remove_all(all / other);
  answer({[](QWidget* dialog) {
    auto* list = dialog->findChild<QListWidget*>();
    EXPECT_EQ(list->item(1)->text(), "Series 201 \"STD BRAIN 5MM\", 28 slices");
    list->setCurrentRow(1);
    save_picture(dialog, "series-dialog");
    accept(dialog);
  }});
  drop(all);
  wait_for_image();
  EXPECT_EQ(project().bodies.at(0).series, "201");
  const double before_g = row("Patient").mass_g;
  choose_in_tree("Calibration");
  auto* view = static_cast<CalibrationView*>(find<QWidget>("calibration"));
  ASSERT_TRUE(view->isVisible());
  drag(view, view->on_screen(1600, 1.9642), view->on_screen(1600, 2.6));
  wait_for_image();
  save_picture(window.get(), "patient-calibration");
  EXPECT_NEAR(project().calibration.densities_g_cm3.at(7), 2.6, 0.03);
  EXPECT_GT(row("Patient").mass_g, 1.02 * before_g);
  press("Ctrl+Z");
  EXPECT_EQ(project().calibration, Calibration{});
}

TEST_F(Patient, BadFilesLeaveTheProjectAsItWas) {
  REQUIRE_REFERENCE_FILES();
  open("step_wedge.toml", {"run.histories=1000"});
  const Project before = project();
  const fs::path series = unpacked("philips_phantom");
  fs::remove(series / "I100");
  for (const auto& [file, phrase] : {std::pair{series, "A slice is missing"},
                                     {phantoms() / "stl/teapot.stl", "round 6 openings"},
                                     {folder.write("cut.nii", "nothing"), "cut.nii: This is not"}}) {
    QString shown;
    answer({[&shown, name = file.stem().string()](QWidget* dialog) {
      shown = text_of(dialog);
      save_picture(dialog, "refused-" + name);
      dialog->close();
    }});
    drop(file);
    EXPECT_THAT(shown.toStdString(), HasSubstr(phrase));
    EXPECT_EQ(project(), before);
  }
}

TEST_F(Patient, RawValuesAreTakenOnceTheirShapeIsRight) {
  REQUIRE_REFERENCE_FILES();
  fs::copy_file(phantoms() / "nrrd/BallBinary30x30x30.raw", folder.path() / "ball.raw");
  answer({[](QWidget* dialog) {
            EXPECT_FALSE(static_cast<FormDialog*>(dialog)->ok()->isEnabled());
            save_picture(dialog, "raw-wrong");
            dialog->findChild<QComboBox*>("Type")->setCurrentText("int16");
            for (const char* field : {"Voxels along x", "Voxels along y", "Voxels along z"})
              type(dialog, field, "30");
            save_picture(dialog, "raw-right");
            accept(dialog);
          },
          accept,
          [](QWidget* dialog) {
            auto* table = dialog->findChild<QTableWidget*>();
            ASSERT_EQ(table->item(1, 0)->text(), "257");
            table->item(1, 2)->setText("Ball");
            table->item(1, 3)->setText("water");
            save_picture(dialog, "labels-dialog");
            accept(dialog);
          }});
  drop(folder.path() / "ball.raw");
  wait_for_image();
  EXPECT_NEAR(row("Phantom/Ball").mass_g, 14.328, 1e-3);
}

TEST_F(Patient, MeshesComeInTheirUnitKeepTheirPlacesAndTurnIntoVoxels) {
  REQUIRE_REFERENCE_FILES();
  const auto in_inches = [](QWidget* dialog) {
    dialog->findChild<QComboBox*>("Unit")->setCurrentIndex(static_cast<int>(LengthUnit::inch));
    save_picture(dialog, "mesh-dialog");
    accept(dialog);
  };
  answer({in_inches});
  drop(phantoms() / "stl/featuretype.STL");
  wait_for_image();
  const double part_g = row("featuretype").mass_g;
  EXPECT_NEAR(part_g, 11.6277 * std::pow(2.54, 3) * 2.699, 0.5);
  answer({[&](QWidget* dialog) { choose_file(dialog, phantoms() / "stl/angle_block.STL"); }, in_inches});
  choose_in_menu({"Add", "Volume or Mesh"});
  wait_for_image();
  save_picture(window.get(), "meshes");
  EXPECT_LT(length(to_vec3(project().bodies.at(1).center_mm) - Vec3{0, 0.5, -0.676 - 0.6875} * 25.4), 0.01);
  const double both_g = row("featuretype").mass_g + row("angle_block").mass_g;
  answer_with_keys("0.4");
  choose_in_menu({"Edit", "Turn Bodies into Voxels"});
  wait_for_image();
  EXPECT_NEAR(row("Voxels").mass_g / both_g, 1, 0.015);
}

TEST_F(Patient, EventsGiveASkinMapWithShares) {
  open("chest.toml", {"run.histories=1000"});
  answer_file_dialog(folder.path() / "skin_dose.csv");
  choose_in_menu({"Patient", "Skin Dose from Events"});
  window->document().edit("Fewer", [](Project& study) { study.run.histories = 500'000; });
  wait_for_image();
  press("F5");
  ASSERT_TRUE(settle());
  ASSERT_EQ(simulation().dose()->skin.value().shares.size(), 12);
  EXPECT_GT(simulation().dose()->skin->peak_place.y, 50);
  window->workspace().tabs->setCurrentIndex(2);
  QTest::qWait(500);
  save_picture(window.get(), "skin");
  EXPECT_THAT(exported({"Other Tables", "Events"}, "events.csv"), HasSubstr("\"Spider\","));
  EXPECT_THAT(exported({"Skin Map as a Mesh"}, "skin.ply"), testing::StartsWith("ply\n"));
  EXPECT_THAT(exported({"Report as PDF"}, "skin.pdf"), testing::StartsWith("%PDF"));
}

}  // namespace
}  // namespace skiagram::ui
