#include <fmt/format.h>

#include <array>
#include <cmath>

#include "engine/project/builtin_phantom.hpp"

// Test objects. Flat ones face a beam along y; round ones have their axis along z.
namespace skiagram {

std::vector<Solid> slab_phantom(const Body& body) {
  return SolidList()
      .part("", body.material)
      .add(Shape::box, {}, {body.width_mm, body.thickness_mm, body.width_mm})
      .take();
}

std::vector<Solid> step_wedge_phantom(const Body& body) {
  SolidList list;
  const auto steps = static_cast<double>(body.steps);
  for (int step = 1; step <= body.steps; ++step) {
    const double thickness = body.thickness_mm * step / steps;
    list.part(fmt::format("Step {}", step), body.material);
    list.add(Shape::box,
             {body.width_mm * ((step - 0.5) / steps - 0.5), (body.thickness_mm - thickness) / 2, 0},
             {body.width_mm / steps, thickness, body.width_mm / 2});
  }
  return list.take();
}

// PMMA with air where a 100 mm pencil chamber would be: on the axis, and 10 mm under the surface.
std::vector<Solid> ctdi_phantom(double diameter_mm, double length_mm) {
  SolidList list;
  list.part("PMMA", "pmma").add(Shape::cylinder, {}, {diameter_mm, diameter_mm, length_mm});
  const double r = diameter_mm / 2 - 10;
  for (const auto& [name, x, y] : {std::tuple{"Centre", 0.0, 0.0},
                                   {"Front", 0.0, -r},
                                   {"Left", r, 0.0},
                                   {"Back", 0.0, r},
                                   {"Right", -r, 0.0}}) {
    list.part(fmt::format("{} chamber", name), "air")
        .add(Shape::cylinder, {x, y, 0}, {12.4, 12.4, std::min(100.0, length_mm)});
  }
  return list.take();
}

std::vector<Solid> contrast_phantom(const Body& body) {
  SolidList list;
  const double diameter = body.width_mm;
  list.part("Base", body.material).add(Shape::cylinder, {}, {diameter, diameter, body.thickness_mm});
  constexpr std::array kInserts{"air",  "lung",   "adipose",     "polystyrene",
                                "pmma", "teflon", "spongy bone", "cortical bone"};
  for (std::size_t i = 0; i < kInserts.size(); ++i) {
    const Vec3 centre = Frame::rotation({0, 0, 45.0 * static_cast<double>(i)}).point({0.3 * diameter, 0, 0});
    list.part(fmt::format("Insert of {}", kInserts.at(i)), kInserts.at(i))
        .add(Shape::cylinder, centre, {0.13 * diameter, 0.13 * diameter, body.thickness_mm});
  }
  return list.take();
}

// Groups of four lead bars on PMMA, each finer by the root of two, and ending at the finest.
std::vector<Solid> line_pair_phantom(const Body& body) {
  const auto period = [&](std::int64_t group) {
    return std::exp2(static_cast<double>(body.steps - 1 - group) / 2) / body.finest_per_mm;
  };
  double width = 0;
  for (std::int64_t group = 0; group < body.steps; ++group) width += 5 * period(group);
  SolidList list;
  list.part("Plate", "pmma").add(Shape::box, {0, 1, 0}, {1.1 * width, 2, 0.4 * width});
  double x = -width / 2;
  for (std::int64_t group = 0; group < body.steps; ++group) {
    list.part(fmt::format("{:.3g} per mm", 1 / period(group)), "lead");
    for (int bar = 1; bar <= 4; ++bar)
      list.add(Shape::box, {x + (bar - 0.25) * period(group), -0.05, 0},
               {period(group) / 2, 0.1, 0.3 * width});
    x += 5 * period(group);
  }
  return list.take();
}

// The ellipsoids of Kak and Slaney's three-dimensional head, as water at their grey levels in g/cm3. Where
// two of the inner ones overlap, the later holds alone instead of adding.
std::vector<Solid> shepp_logan_phantom() {
  struct Row {
    Vec3 centre;
    Vec3 half_size;
    double turn_deg;
    double density;
  };
  constexpr std::array<Row, 10> kRows{{{{0, 0, 0}, {69, 92, 90}, 0, 2},
                                       {{0, 0, 0}, {66.24, 87.4, 88}, 0, 1.02},
                                       {{-22, 0, -25}, {41, 16, 21}, 108, 1},
                                       {{22, 0, -25}, {31, 11, 22}, 72, 1},
                                       {{0, 35, -25}, {21, 25, 50}, 0, 1.04},
                                       {{0, 10, -25}, {4.6, 4.6, 4.6}, 0, 1.04},
                                       {{-8, -65, -25}, {4.6, 2.3, 2}, 0, 1.03},
                                       {{6, -65, -25}, {4.6, 2.3, 2}, 90, 1.03},
                                       {{6, -10.5, 62.5}, {5.6, 4, 10}, 90, 1.04},
                                       {{0, 10, 62.5}, {5.6, 5.6, 10}, 0, 1}}};
  SolidList list;
  for (int number = 1; const auto& [centre, half_size, turn_deg, density] : kRows) {
    // Their y points up the page, and ours down.
    list.part(fmt::format("Ellipsoid {}", number++), "water", density)
        .add(Shape::ellipsoid, centre * Vec3{1, -1, 1}, half_size * 2, {0, 0, -turn_deg});
  }
  return list.take();
}

}  // namespace skiagram
