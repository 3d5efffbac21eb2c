#include <QComboBox>

#include "tests/ui/driver.hpp"
#include "ui/image/image_panel.hpp"
#include "ui/model/edits.hpp"
#include "ui/scene/scene_panel.hpp"
#include "ui/slices/slice_view.hpp"
#include "ui/support/theme.hpp"
#include "ui/window/workspace.hpp"

namespace skiagram::ui {
namespace {

// With SKIAGRAM_PICTURES set to a folder, these run for longer and save what they see.
class Tour : public Window {
 protected:
  static QString pictures() { return qEnvironmentVariable("SKIAGRAM_PICTURES"); }

  void look(const QString& name) {
    ASSERT_TRUE(settle());
    EXPECT_EQ(simulation().state(), RunState::finished) << name.toStdString();
    save_picture(window.get(), name.toStdString());
  }

  void show_tab(const QString& name) {
    QTabWidget* tabs = window->workspace().tabs;
    for (int tab = 0; tab < tabs->count(); ++tab) {
      if (tabs->tabText(tab).startsWith(name))
        QTest::mouseClick(tabs->tabBar(), Qt::LeftButton, {}, tabs->tabBar()->tabRect(tab).center());
    }
  }
};

// The steps of docs/tutorial.md.
TEST_F(Tour, FollowsTheTutorial) {
  choose_in_menu({"File", "New"});
  choose_in_tree("Run");
  type_into("seconds", pictures().isEmpty() ? "0.3" : "2");
  choose_in_menu({"Add", "Cylinder"});
  for (const int side : {0, 1}) type_into("size_mm", "200", side);
  type_into("size_mm", "180", 2);
  look("tutorial-body");

  answer_with_keys("water");
  choose_in_menu({"Add", "Material"});
  type_into("name", "contrast");
  type_into("contrast_mg_ml", "20");
  choose_in_menu({"Add", "Sphere"});
  type_into("diameter_mm", "50");
  type_into("material", "contrast");
  type_into("center_mm", "40", 0);
  look("tutorial-contrast");

  choose_in_tree("Source");
  type_into("kv", "70");
  set_field(window->document(), "source", "field", "size");
  for (const int side : {0, 1}) type_into("field_mm", side == 0 ? "260" : "160", side);
  choose_in_tree("Exposure");
  type_into("mas", "4");
  choose_in_tree("Detector");
  set_field(window->document(), "detector", "image_mode", "exposure");
  choose_in_tree("Run");
  type_into("seconds", pictures().isEmpty() ? "1" : "10");
  ASSERT_TRUE(settle());
  auto* axial = find<SliceView>("axial");
  QTest::mouseClick(axial, Qt::LeftButton, {}, axial->on_screen({40, 0, 0}).toPoint());
  show_tab("Dose");
  look("tutorial-dose");

  const DoseSnapshot& dose = *simulation().dose();
  const std::vector<DoseRow> bodies = dose.table.value().bodies;
  EXPECT_GT(bodies.at(1).dose_mgy().mean, bodies.at(0).dose_mgy().mean)
      << "iodine takes more dose than the water round it";
  EXPECT_GT(dose.reference_mgy, 0);
}

TEST_F(Tour, ShowsEveryViewInBothThemes) {
  open("chest.toml",
       {pictures().isEmpty() ? "run.histories=3e4" : "run.histories=6e5", "detector.pixels=256,256"});
  ASSERT_TRUE(settle());
  ImageView& image = window->workspace().image->view();
  const QPointF middle = QRectF(image.rect()).center();
  click_tool("Measure a region");
  for (const QPointF corner : {QPointF(-70, -20), QPointF(15, 20)})
    drag(&image, middle + corner, middle + corner + QPointF(24, 24));
  click_tool("Draw a profile");
  drag(&image, middle - QPointF(130, 50), middle + QPointF(130, -50));
  click_tool("Photon tracks");
  click_tool("Look at the bodies");
  press("Ctrl+P");
  answer_with_keys("cortical bone");
  press("Ctrl+M");
  type_into("density_g_cm3", "1.7");

  const std::array tabs{"Dose",  "Spectrum", "Profile",  "Regions",
                        "Error", "Material", "Problems", "Examples"};
  const std::array tables{"Chest", "Source", "Detector", "Scan", "Run", "my cortical bone", "Dose", "Study"};
  const std::array comparisons{"Current Only", "Side by Side", "Difference", "Ratio"};
  for (const char* theme : {"Dark", "Light"}) {
    choose_in_menu({"View", theme});
    for (std::size_t i = 0; i < tabs.size(); ++i) {
      choose_in_tree(tables.at(i));
      show_tab(tabs.at(i));
      click_tool(comparisons.at(i < 4 ? i : 0));
      click_tool(std::array{"Rotate", "Resize", "Move"}.at(i % 3));
      find<QComboBox>("image choice")->setCurrentIndex(i < 4 ? 0 : std::array{1, 2, 7, 8}.at(i - 4));
      look(QString("%1-%2-%3").arg(window->width()).arg(theme, tabs.at(i)));
    }
  }
  EXPECT_EQ(current_theme(), Theme::light);

  open("head_scan.toml", {"run.histories=1e5", "detector.distance_mm=840", "scan.views=6"});
  answer_with_keys("3");
  choose_in_menu({"Edit", "Turn Bodies"});
  click_tool("Paint");
  find<QComboBox>("image choice")->setCurrentIndex(0);
  show_tab("Problems");
  look(QString("%1-Light-Voxels").arg(window->width()));
  choose_in_menu({"View", "Dark"});
  look(QString("%1-Dark-Voxels").arg(window->width()));
}

}  // namespace
}  // namespace skiagram::ui
