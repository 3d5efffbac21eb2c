#include <fmt/format.h>

#include "engine/project/builtin_phantom.hpp"

namespace skiagram {

// A stylised adult head that faces -y.
std::vector<Solid> head_phantom() {
  SolidList list;
  list.part("Soft tissue", "soft tissue");
  list.add(Shape::ellipsoid, {0, 0, 30}, {156, 198, 170})
      .add(Shape::ellipsoid, {0, -32, -38}, {128, 130, 150});
  list.add(Shape::cylinder, {0, 16, -88}, {108, 112, 120})
      .add(Shape::ellipsoid, {0, -96, -22}, {26, 40, 52}, {-18, 0, 0});
  list.part("Skull", "cortical bone", 1.65).add(Shape::ellipsoid, {0, 0, 32}, {146, 188, 156});
  list.part("Facial bones", "spongy bone", 1.3).add(Shape::ellipsoid, {0, -56, -26}, {92, 68, 68});
  list.part("Brain", "brain").add(Shape::ellipsoid, {0, 1, 35}, {133, 173, 139});
  for (const double side : {-1.0, 1.0}) {
    list.part("Ventricles", "water")
        .add(Shape::ellipsoid, {side * 10, 0, 42}, {11, 62, 18}, {0, 0, -side * 9});
    list.part("Orbits", "adipose").add(Shape::ellipsoid, {side * 31, -68, 0}, {37, 40, 34});
    list.part("Eyes", "soft tissue").ball({side * 31, -74, 0}, 24);
    list.part("Sinuses", "air").add(Shape::ellipsoid, {side * 24, -62, -33}, {23, 30, 28});
    list.add(Shape::ellipsoid, {side * 6, -70, -26}, {8, 46, 36})
        .add(Shape::ellipsoid, {side * 11, -87, 24}, {18, 6, 16});
    list.part("Jaw", "cortical bone", 1.6).rod({side * 50, -8, -24}, {side * 45, -22, -78}, 7, 26);
    list.rod({side * 45, -16, -76}, {side * 24, -64, -90}, 10, 24)
        .rod({side * 25, -62, -90}, {0, -76, -93}, 11, 24);
    list.part("Teeth", "hydroxyapatite", 2.2);
    for (int tooth = 0; tooth < 7; ++tooth) {
      const Vec3 place{side * 29 * std::sin(0.14 + 0.23 * tooth), -40 - 43 * std::cos(0.14 + 0.23 * tooth),
                       -57};
      list.add(Shape::ellipsoid, place, {7, 8, 16})
          .add(Shape::ellipsoid, place + Vec3{0, 3, -16}, {7, 8, 16});
    }
  }
  list.part("Airway", "air").rod({0, -30, -34}, {0, -16, -147}, 20, 13);
  list.part("Spine", "spongy bone", 1.4);
  for (int level = 0; level < 5; ++level) {
    const double z = -58 - 20.0 * level;
    list.add(Shape::cylinder, {0, 12, z}, {27, 19, 15})
        .rod({0, 32, z}, {0, 54, z - 7}, 7, 9)
        .rod({-25, 24, z}, {25, 24, z}, 7, 8);
  }
  return list.take();
}

Material breast_tissue(const Body& body) {
  const double glandular = body.glandular_percent / 100;
  return {.name = fmt::format("breast, {:g} % glandular", body.glandular_percent),
          .mass_fractions = {{"glandular", glandular}, {"adipose", 1 - glandular}},
          .density_g_cm3 = 1 / (glandular / 1.04 + (1 - glandular) / 0.93)};
}

// Half a disc, compressed along y between two plates, with the chest wall towards +z and a few specks.
std::vector<Solid> breast_phantom(const Body& body) {
  const double width = body.width_mm;
  const double thickness = body.thickness_mm;
  const double skin = std::min({1.5, thickness / 4, width / 4});
  const Vec3 wall{0, 0, width / 4};
  SolidList list;
  list.part("Skin", "skin").add(Shape::cylinder, wall, {width, width, thickness}, {90, 0, 0});
  list.part("Breast tissue", breast_tissue(body).name)
      .add(Shape::cylinder, wall, Vec3{width, width, thickness} - Vec3{2, 2, 2} * skin, {90, 0, 0});
  list.part("Mass", "glandular").ball({-width / 7, 0, 0}, std::min(thickness, width) / 4);
  list.part("Calcifications", "hydroxyapatite");
  for (int speck = 0; speck < 6; ++speck)
    list.ball(Vec3{width / 7, 0, 0} + Frame::rotation({0, 60.0 * speck, 0}).point({width / 40, 0, 0}),
              0.3 + 0.1 * speck);
  list.part("Plates", "pmma");
  for (const double side : {-1.0, 1.0})
    list.add(Shape::box, {0, side * (thickness / 2 + 1), -0.025 * width}, {1.1 * width, 2, 0.55 * width});
  list.part("Chest wall", "soft tissue")
      .add(Shape::box, wall + Vec3{0, 0, width / 4}, {1.1 * width, thickness + 4, width / 2});
  return list.take();
}

}  // namespace skiagram
