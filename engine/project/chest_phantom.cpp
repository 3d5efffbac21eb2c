#include <array>
#include <cmath>

#include "engine/core/random.hpp"
#include "engine/project/builtin_phantom.hpp"

// A stylised adult chest, centred between the lungs. +x is the patient's left, +y the back, +z the head.
namespace skiagram {
namespace {

constexpr std::array kSides{-1.0, 1.0};
// Whole bones: a cortical shell round marrow, as one material.
constexpr double kRibDensity = 1.45;
constexpr double kSpongyDensity = 1.18;

Frame lung_frame(double side) {
  return Frame::translation({side * 76, 4, -18}) * Frame::rotation({0, -side * 7, 0}) *
         Frame::scaling({63, 82, 162});
}

void add_trunk(SolidList& list) {
  const auto outline = [&](double inset) {
    const Vec3 less{inset, inset, inset};
    list.add(Shape::cylinder, {0, 0, -80}, Vec3{346 - inset, 232 - inset, 320});
    list.add(Shape::ellipsoid, {0, 0, 80}, Vec3{346, 232, 216} - less);
    list.add(Shape::ellipsoid, {0, 12, 128}, Vec3{450, 140, 116} - less);
    list.add(Shape::cylinder, {0, 20, 205}, Vec3{116 - inset, 116 - inset, 110});
    for (const double side : kSides) {
      list.ball({side * 190, 12, 118}, 104 - inset);
      list.rod({side * 192, 12, 118}, {side * 236, 12, -90}, 92 - inset, 92 - inset);
    }
  };
  list.part("Fat", "adipose");
  outline(0);
  list.part("Soft tissue", "soft tissue");
  outline(16);
}

// A tree of ever finer vessels that stays inside its lung.
void add_vessel(SolidList& list, const Frame& to_lung, Vec3 from, Vec3 heading, double diameter,
                Random& random) {
  const Vec3 to = from + heading * (17 + 2.2 * diameter + 8 * random.uniform());
  if (diameter < 2 || length(to_lung.point(to)) > 0.95) return;
  list.rod(from - heading, to, diameter, diameter);
  const Vec3 spread = normalized(cross(heading, {random.symmetric(), 2.5, random.symmetric()}));
  add_vessel(list, to_lung, to, normalized(heading + spread * 0.3), diameter * 0.76, random);
  add_vessel(list, to_lung, to, normalized(heading - spread * 0.55), diameter * 0.62, random);
}

void add_lungs(SolidList& list) {
  for (const double side : kSides) {
    const Frame lung = lung_frame(side);
    list.part(side > 0 ? "Left lung" : "Right lung", "lung");
    list.add(Shape::ellipsoid, lung.origin, Vec3{length(lung.x), length(lung.y), length(lung.z)} * 2,
             {0, -side * 7, 0});
    list.add(Shape::ellipsoid, {side * 100, 4, -72}, {92, 126, 170});
    list.part("Blood vessels", "blood");
    Random random(1, 0, side > 0 ? 1 : 0);
    for (const Vec3 heading : {Vec3{0.35, 0.1, 1}, Vec3{0.9, -0.4, 0.6}, Vec3{1, 0.4, -0.1},
                               Vec3{0.8, -0.3, -0.7}, Vec3{0.45, 0.4, -1}}) {
      add_vessel(list, lung.inverse(), {side * 36, 4, 18 + side * 6}, normalized(heading * Vec3{side, 1, 1}),
                 heading.z < 0 ? 8.5 : 6.5, random);
    }
  }
}

void add_abdomen(SolidList& list) {
  list.part("Soft tissue", "soft tissue");
  list.add(Shape::cylinder, {0, 0, -190}, {322, 208, 90});
  list.add(Shape::ellipsoid, {72, 0, -158}, {160, 180, 140});
  list.part("Liver", "liver").add(Shape::ellipsoid, {-66, 0, -150}, {172, 184, 156});
  list.part("Stomach gas", "air").add(Shape::ellipsoid, {66, -22, -122}, {52, 48, 36});
}

void add_mediastinum(SolidList& list) {
  list.part("Soft tissue", "soft tissue").add(Shape::cylinder, {2, 0, 15}, {52, 180, 270});
  list.part("Heart", "heart").add(Shape::ellipsoid, {22, -32, -52}, {138, 98, 102}, {0, 32, -18});
  list.add(Shape::ellipsoid, {-16, -24, -44}, {62, 70, 96});
  list.part("Blood vessels", "blood");
  const std::array<Vec3, 5> aorta{
      {{-4, -34, -10}, {-8, -28, 52}, {10, -4, 74}, {24, 30, 66}, {20, 40, -200}}};
  for (std::size_t i = 1; i < aorta.size(); ++i)
    list.ball(aorta.at(i - 1), 29).rod(aorta.at(i - 1), aorta.at(i), 28, 28);
  list.rod({-42, 4, 10}, {42, 4, 26}, 18, 18);
  list.part("Airways", "air").rod({0, -6, 258}, {-2, 8, 44}, 17, 17);
  for (const double side : kSides) list.rod({-2, 8, 47}, {side * 34, 14, 14}, 12, 12);
}

void add_spine(SolidList& list) {
  for (int level = 0; level < 19; ++level) {
    const double z = 245 - 20.5 * level - 0.29 * level * level;
    const double width = 25 + 1.1 * level;
    const double height = 15 + 0.5 * level;
    const double y = 56 - 26 * std::pow((z - 10) / 240, 2);
    list.part("Spine", "cortical bone", kRibDensity)
        .add(Shape::cylinder, {0, y, z}, {width, 0.8 * width, height});
    list.rod({-27, y + 22, z + 3}, {27, y + 22, z + 3}, 7, 7).rod({0, y + 20, z}, {0, y + 42, z - 12}, 6, 11);
    list.part("Spine", "spongy bone", kSpongyDensity);
    list.add(Shape::cylinder, {0, y, z}, {width - 3, 0.8 * width - 3, height - 2.5});
  }
}

void add_ribs(SolidList& list) {
  constexpr int kSegments = 12;
  constexpr std::array kHalfWidths{62.0, 94.0, 116.0, 130.0, 139.0, 145.0, 149.0, 151.0, 151.0, 149.0, 143.0};
  list.part("Ribs", "cortical bone", kRibDensity);
  for (std::size_t rib = 0; rib < kHalfWidths.size(); ++rib) {
    const auto number = static_cast<double>(rib);
    const double half_depth = std::min(50 + 15 * number, 95.0);
    const double sweep = rib < 9 ? 2.55 : 1.9;
    // An ellipse from the spine round the side, which rises a little and then sinks towards the front.
    const auto point = [&](double side, double segment) {
      const double angle = 0.16 + sweep * segment / kSegments;
      return Vec3{side * kHalfWidths.at(rib) * std::sin(angle), half_depth * std::cos(angle) + 3,
                  146 - 25 * number + 7 * std::sin(2.6 * std::min(angle, 1.2)) -
                      (6.5 + 0.45 * number) * angle * angle};
    };
    for (const double side : kSides) {
      for (int segment = 0; segment < kSegments; ++segment)
        list.rod(point(side, segment - 0.06), point(side, segment + 1.06), 6, 11.5);
    }
  }
  list.part("Sternum", "spongy bone", kSpongyDensity)
      .add(Shape::ellipsoid, {0, -92, 20}, {34, 13, 190}, {-4, 0, 0});
}

void add_shoulders(SolidList& list) {
  for (const double side : kSides) {
    list.part("Shoulders", "cortical bone", kRibDensity);
    const std::array<Vec3, 4> clavicle{
        {{side * 18, -68, 108}, {side * 66, -58, 120}, {side * 118, -22, 146}, {side * 166, 4, 156}}};
    for (std::size_t i = 1; i < clavicle.size(); ++i)
      list.ball(clavicle.at(i), 13).rod(clavicle.at(i - 1), clavicle.at(i), 13, 13);
    list.add(Shape::ellipsoid, {side * 136, 56, 82}, {62, 5, 124}, {0, side * 20, -side * 38});
    list.part("Shoulders", "cortical bone").rod({side * 190, 12, 112}, {side * 235, 12, -86}, 22, 22);
    list.part("Shoulders", "adipose").rod({side * 190, 12, 112}, {side * 235, 12, -86}, 14, 14);
    list.part("Shoulders", "spongy bone", 1.3).ball({side * 186, 12, 122}, 47);
  }
}

}  // namespace

std::vector<Solid> chest_phantom() {
  SolidList list;
  add_trunk(list);
  add_lungs(list);
  add_abdomen(list);
  add_mediastinum(list);
  add_spine(list);
  add_ribs(list);
  add_shoulders(list);
  return list.take();
}

}  // namespace skiagram
