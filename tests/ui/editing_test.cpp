#include <QApplication>
#include <QLabel>
#include <QListWidget>
#include <QMouseEvent>
#include <QSlider>

#include "tests/ui/driver.hpp"
#include "ui/model/edits.hpp"
#include "ui/model/project_step.hpp"
#include "ui/panels/number_box.hpp"
#include "ui/panels/problem_list.hpp"
#include "ui/scene/scene_panel.hpp"
#include "ui/slices/slice_view.hpp"
#include "ui/window/workspace.hpp"

namespace skiagram::ui {
namespace {

const std::vector<std::string> kShort{"run.error_percent=0", "run.seconds=0", "run.histories=1e5"};

class Editing : public Window {
 protected:
  SceneView& scene() { return window->workspace().scene->view(); }

  void drag_handle(std::size_t number, QPointF by) {
    const QPolygonF outline = scene().gizmo().outline_of(scene().gizmo().handles().at(number));
    const QPointF grip = outline[outline.size() > 2 ? 5 : outline.size() - 1];
    drag(&scene(), grip, grip + by);
  }

  void keep_runs_short() {
    choose_in_tree("Run");
    type_into("histories", "5e4");
    choose_in_tree("Detector");
    for (const int side : {0, 1}) type_into("pixels", "64", side);
  }

  std::uint64_t voxels_of(const std::string& material) {
    const Body& body = project().bodies.at(0);
    std::uint64_t count = 0;
    for (const VoxelVolume::Kind& kind : body.volume->palette)
      count += kind.voxels > 0 && body.materials.at(kind.label) == material ? kind.voxels : 0;
    return count;
  }
};

TEST_F(Editing, BuildsAStudyFromNothingSavesItReopensItAndUndoesItAll) {
  const Project first = project();
  keep_runs_short();
  choose_in_menu({"Add", "Cylinder"});
  type_into("size_mm", "160", 0);
  answer_with_keys("water");
  choose_in_menu({"Add", "Material"});
  type_into("name", "contrast");
  type_into("contrast_mg_ml", "20");
  ASSERT_TRUE(QTest::qWaitFor([&] {
    return find<QLabel>("material summary")->text().startsWith("contrast: 1.02 g/cm³, 14");
  })) << find<QLabel>("material summary")->text().toStdString();
  choose_in_menu({"Add", "Sphere"});
  type_into("diameter_mm", "30");
  type_into("material", "contrast");
  press("Ctrl+D");
  type_into("center_mm", "45", 0);
  press("Ctrl+Up");
  ASSERT_TRUE(settle());
  ASSERT_EQ(simulation().state(), RunState::finished);
  choose_in_tree("contrast");
  type_into("name", "iodinated");
  ASSERT_TRUE(settle());
  EXPECT_EQ(project().bodies.at(0).material, "water");
  EXPECT_EQ(project().bodies.at(1).material, "iodinated") << "a material's uses follow its name";
  EXPECT_EQ(project().bodies.at(1).name, "Sphere 2");
  const Project built = project();
  const std::vector<float> image = shown_image();
  const double dose = simulation().dose()->table.value().bodies[1].energy_kev.mean;

  answer_file_dialog(folder.path() / "study");
  press("Ctrl+S");
  answer_file_dialog(folder.path() / "study");
  choose_in_menu({"File", "Save Result"});
  while (window->document().history().canUndo()) press("Ctrl+Z");
  EXPECT_TRUE(project() == first);
  while (window->document().history().canRedo()) press("Ctrl+Y");
  EXPECT_TRUE(project() == built);

  for (const char* file : {"study.toml", "study.h5"}) {
    press("Ctrl+N");
    answer_file_dialog(folder.path() / file);
    press("Ctrl+O");
    ASSERT_TRUE(settle());
    EXPECT_TRUE(project() == built) << file;
    EXPECT_EQ(shown_image(), image) << file;
    EXPECT_EQ(simulation().dose()->table.value().bodies[1].energy_kev.mean, dose) << file;
  }
  EXPECT_TRUE(simulation().has_all_views()) << "the result is shown without a run";
}

TEST_F(Editing, HandlesMoveTurnAndResizeAndOneDragIsOneStep) {
  keep_runs_short();
  choose_in_menu({"Add", "Box"});
  ASSERT_TRUE(settle());
  QUndoStack& history = window->document().history();
  const int steps = history.count();

  click_tool("Snap");
  drag_handle(2, {0, -25});
  EXPECT_GT(project().bodies[0].center_mm[2], 0);
  EXPECT_EQ(std::fmod(project().bodies[0].center_mm[2], 5), 0);
  EXPECT_EQ(project().bodies[0].center_mm[0], 0);
  press("R");
  ASSERT_TRUE(settle());
  drag_handle(4, {0, -20});
  EXPECT_GT(project().bodies[0].size_mm[2], 100);
  press("E");
  drag_handle(1, {25, 25});
  EXPECT_NE(project().bodies[0].rotation_deg, (std::array<double, 3>{}));

  ASSERT_TRUE(settle());
  const QPointF tube = scene().gizmo().on_screen(to_vec3(project().source.position_mm));
  drag(&scene(), tube, tube + QPointF(60, 0));
  EXPECT_EQ(window->document().selection(), "source");
  EXPECT_NEAR(length(to_vec3(project().source.position_mm)), 1000, 0.01) << "the tube swings round the body";
  EXPECT_GT(project().source.position_mm[0], 50);
  press("R");
  drag_handle(2, {0, 15});
  EXPECT_LT(project().source.field_mm[1], 400);
  EXPECT_EQ(history.count(), steps + 5);

  ASSERT_TRUE(settle());
  QTest::mouseClick(&scene(), Qt::LeftButton, {},
                    scene().gizmo().on_screen(to_vec3(project().bodies[0].center_mm)).toPoint());
  EXPECT_EQ(window->document().selection(), "bodies[0]");

  auto* box = find<QWidget>("size_mm")->findChild<NumberBox*>();
  drag(box, {10, 10}, {50, 10});
  EXPECT_EQ(project().bodies[0].size_mm[0], 120);
  EXPECT_EQ(history.count(), steps + 6);
}

TEST_F(Editing, AHandlesHintGoesWhenTheMouseLeaves) {
  keep_runs_short();
  ASSERT_TRUE(settle());
  choose_in_tree("Source");
  const auto hint = [&] { return scene().grab({0, 0, 120, 30}).toImage(); };
  const QImage none = hint();
  const QPointF tube = scene().gizmo().on_screen(to_vec3(project().source.position_mm));
  QMouseEvent hover(QEvent::MouseMove, tube, scene().mapToGlobal(tube), Qt::NoButton, {}, {});
  QApplication::sendEvent(&scene(), &hover);
  EXPECT_NE(hint(), none);
  QEvent leave(QEvent::Leave);
  QApplication::sendEvent(&scene(), &leave);
  EXPECT_EQ(hint(), none);
}

TEST_F(Editing, PaintsFillsThresholdsAndCropsVoxelsAndSavesThemBeside) {
  keep_runs_short();
  choose_in_menu({"Add", "Box"});
  answer_with_keys("2");
  choose_in_menu({"Edit", "Turn Bodies"});
  ASSERT_EQ(voxels_of("water"), 125'000);

  click_tool("Paint");
  answer_with_keys("lung");
  click_tool("New label");
  ASSERT_TRUE(settle());
  auto* axial = find<SliceView>("axial");
  const Project unpainted = project();
  drag(axial, axial->on_screen({20, -52, 0}), axial->on_screen({20, 52, 0}));
  const std::uint64_t stroke = voxels_of("lung");
  EXPECT_EQ(stroke, 5 * 50 * 5);
  EXPECT_LE(ProjectStep(project(), unpainted).voxel_bytes(), 2 * 4 * 16 * 16 * 16)
      << "undo keeps only bricks";
  click_tool("Fill");
  QTest::mouseClick(axial, Qt::LeftButton, {}, axial->on_screen({40, 0, 0}).toPoint());
  EXPECT_GT(voxels_of("lung"), 3 * stroke);
  press("Ctrl+Z");
  EXPECT_EQ(voxels_of("lung"), stroke);

  click_tool("Crop");
  ASSERT_TRUE(settle());
  drag(axial, axial->on_screen({0, -52, 0}), axial->on_screen({52, 52, 0}));
  EXPECT_EQ(project().bodies[0].volume->size, (Index3{25, 50, 50}));
  ASSERT_TRUE(settle());
  const std::vector<float> image = shown_image();
  answer_file_dialog(folder.path() / "painted");
  press("Ctrl+S");

  click_tool("Paint");
  answer_with_keys("0.5");
  click_tool("Threshold");
  EXPECT_EQ(voxels_of("water"), 0);
  press("Ctrl+Z");

  const ScratchFolder elsewhere;
  std::filesystem::rename(folder.path(), elsewhere.path() / "moved");
  answer_file_dialog(elsewhere.path() / "moved/painted.toml");
  press("Ctrl+O");
  ASSERT_TRUE(settle());
  EXPECT_EQ(shown_image(), image);
}

TEST_F(Editing, FiveHundredRandomEditsEndInAFreshRunsImage) {
  keep_runs_short();
  Random random(3, 0, 0);
  const auto pick = [&](std::size_t count) { return random.word() % count; };
  const auto number = [&](int low, int high) {
    return QString::number(low + static_cast<int>(pick(high - low)));
  };
  const auto with_a_body = [&](auto act) {
    if (project().bodies.empty()) choose_in_menu({"Add", "Box"});
    window->document().select("bodies", pick(project().bodies.size()));
    act();
  };
  const auto type_in = [&](const char* table, const char* key, const QString& text, std::size_t boxes) {
    choose_in_tree(table);
    type_into(key, text, static_cast<int>(pick(boxes)));
  };
  const std::vector<std::function<void()>> edits{
      [&] { choose_in_menu({"Add", std::array{"Box", "Sphere", "Ellipsoid", "Cylinder"}.at(pick(4))}); },
      [&] { with_a_body([&] { press(project().bodies.size() > 3 ? "Del" : "Ctrl+D"); }); },
      [&] { with_a_body([&] { press("Ctrl+Up"); }); },
      [&] { with_a_body([&] { type_into("center_mm", number(-80, 80), static_cast<int>(pick(3))); }); },
      [&] { with_a_body([&] { type_into("rotation_deg", number(-90, 90), static_cast<int>(pick(3))); }); },
      [&] {
        with_a_body([&] {
          type_into("material", std::array{"water", "lung", "Ti", "vacuum", "nonsense"}.at(pick(5)));
        });
      },
      [&] {
        with_a_body(
            [&] { set_field(window->document(), window->document().selection(), "hidden", pick(2) == 0); });
      },
      [&] { set_field(window->document(), "source", "spectrum", pick(3) == 0 ? "line" : "tube"); },
      [&] {
        set_field(window->document(), "source", pick(2) == 0 ? "energy_kev" : "kv",
                  40.0 + static_cast<double>(pick(100)));
      },
      [&] { set_field(window->document(), "exposure", "scale", pick(2) == 0 ? "photon" : "kap"); },
      [&] {
        set_field(window->document(), "sensor", "kind",
                  std::array{"ideal", "ideal", "integrating"}.at(pick(3)));
      },
      [&] { set_field(window->document(), "grid", "kind", pick(2) == 0 ? "none" : "focused"); },
      [&] { set_field(window->document(), "detector", "correction", pick(2) == 0 ? "none" : "log"); },
      [&] { type_in("Source", "position_mm", number(-900, -300), 2); },
      [&] { type_in("Detector", "pixels", number(8, 90), 2); },
      [&] {
        set_field(window->document(), "detector", "image_mode", pick(2) == 0 ? "exposure" : "expected");
      },
      [&] { press("Ctrl+Z"); },
      [&] { press("Ctrl+Y"); },
      [&] { press(pick(3) == 0 ? "F6" : "F5"); }};
  for (int edit = 0; edit < 500; ++edit) {
    edits[pick(edits.size())]();
    QTest::qWait(static_cast<int>(pick(12)));
  }
  window->document().edit("Mend", [](Project& p) {
    for (Body& body : p.bodies) body.material = body.material == "nonsense" ? "water" : body.material;
    p.run = {.histories = 60'000};
  });
  ASSERT_TRUE(settle());
  ASSERT_EQ(simulation().state(), RunState::finished);
  EXPECT_EQ(shown_image(), fresh_image());
}

TEST_F(Editing, AProblemLeadsToItsFieldAndAMissingFileIsRelinked) {
  open("six_voxels.toml", kShort);
  auto* problems = find<ProblemList>();
  const auto click_first = [&] {
    QTest::mouseClick(problems->viewport(), Qt::LeftButton, {},
                      problems->visualItemRect(problems->item(0)).center());
  };
  choose_in_tree("Detector");
  type_into("distance_mm", "1000");
  ASSERT_TRUE(settle());
  choose_in_tree("Scan");
  window->workspace().tabs->setCurrentWidget(problems);
  click_first();
  ASSERT_NE(QApplication::focusWidget(), nullptr);
  EXPECT_EQ(QApplication::focusWidget()->parentWidget()->objectName(), "distance_mm");

  std::filesystem::rename(folder.path() / "six_voxels.vox", folder.path() / "renamed.vox");
  type_into("distance_mm", "1200");
  ASSERT_TRUE(wait_for(RunState::invalid));
  answer_file_dialog(folder.path() / "renamed.vox");
  click_first();
  EXPECT_TRUE(wait_for(RunState::finished));
}

TEST_F(Editing, TheSliderPreviewsAViewAndThenShowsAFinishedScan) {
  open("head_scan.toml", {"scan.views=4", "detector.pixels=32,32", "run.histories=2e4"});
  auto* slider = find<QSlider>("view");
  QTest::keyClick(slider, Qt::Key_Right);
  ASSERT_TRUE(settle());
  EXPECT_EQ(simulation().image()->view_number, 1);
  EXPECT_EQ(simulation().dose()->histories, 20'000);
  const std::vector<float> preview = shown_image();
  EXPECT_EQ(preview, fresh_image());

  press("F5");
  ASSERT_TRUE(settle());
  EXPECT_EQ(simulation().dose()->histories, 80'000);
  const Revision revision = simulation().revision();
  QTest::keyClick(slider, Qt::Key_End);
  ASSERT_TRUE(QTest::qWaitFor([&] { return simulation().image()->view_number == 3; }));
  slider->setValue(1);
  ASSERT_TRUE(QTest::qWaitFor([&] { return simulation().image()->view_number == 1; }));
  EXPECT_EQ(simulation().revision(), revision) << "no new run";
  EXPECT_EQ(shown_image(), preview);
}

TEST_F(Editing, APausedScanShowsAWholeViewAndSaysThatItsDoseIsPartial) {
  open("head_scan.toml",
       {"scan.views=50", "detector.pixels=1200,1200", "detector.image_mode=expected", "run.histories=20000"});
  simulation().set_image_choice({only(ImageClass::primary)});
  ASSERT_TRUE(settle());
  const auto says = [&](const QString& text) {
    return std::ranges::any_of(window->findChildren<QLabel*>(), [&](const QLabel* label) {
      return label->isVisible() && label->text() == text;
    });
  };
  // As soon as one view is done, so that the next has only just begun.
  std::set<std::uint32_t> done;
  const QObject while_scanning;
  QObject::connect(&simulation(), &Simulation::image_changed, &while_scanning, [&] {
    const ImageSnapshot& image = *simulation().image();
    if (image.histories == 20'000 && done.insert(image.view_number).second) simulation().pause();
  });
  while (done.size() < 3) {
    const std::size_t before = done.size();
    press("F5");
    ASSERT_TRUE(QTest::qWaitFor([&] { return done.size() > before; }, 60'000));
    ASSERT_TRUE(wait_for(RunState::paused));
    EXPECT_EQ(std::ranges::count(shown_image(), 0.0F), 0);
    EXPECT_TRUE(says("Dose is only for the views so far."));
  }
}

}  // namespace
}  // namespace skiagram::ui
