#pragma once

#include <string>
#include <vector>

#include "engine/geometry/shape.hpp"
#include "engine/project/project.hpp"

namespace skiagram {

// One solid of a body, in the body's own coordinates.
struct Solid {
  std::string part;  // the organ that it belongs to; empty for a plain solid
  std::string material;
  double density_g_cm3 = 0;  // 0 takes the material's
  Shape shape = Shape::box;
  Frame frame;
};

// Collects solids; later ones override earlier ones. Sizes are full extents in mm.
class SolidList {
 public:
  // Sets what the following solids are.
  SolidList& part(std::string name, std::string material, double density_g_cm3 = 0);

  SolidList& add(Shape shape, Vec3 centre, Vec3 size, Vec3 rotation_deg = {});
  SolidList& ball(Vec3 centre, double diameter) {
    return add(Shape::ellipsoid, centre, {diameter, diameter, diameter});
  }

  // A cylinder between two points, `height` across in the direction nearest to z.
  SolidList& rod(Vec3 from, Vec3 to, double width, double height);

  std::vector<Solid> take() { return std::move(solids_); }

 private:
  Solid next_;
  std::vector<Solid> solids_;
};

// The solids of a body that has no file.
std::vector<Solid> solids_of(const Body& body);

// From a body's own coordinates to the world.
Frame placement(const Body& body);

// The materials that a body may use without a file or the project defining them.
std::vector<Material> materials_of(const Body& body);

std::vector<Solid> chest_phantom();
std::vector<Solid> head_phantom();
std::vector<Solid> breast_phantom(const Body& body);
Material breast_tissue(const Body& body);
std::vector<Solid> slab_phantom(const Body& body);
std::vector<Solid> step_wedge_phantom(const Body& body);
std::vector<Solid> ctdi_phantom(double diameter_mm, double length_mm);
std::vector<Solid> contrast_phantom(const Body& body);
std::vector<Solid> line_pair_phantom(const Body& body);
std::vector<Solid> shepp_logan_phantom();

}  // namespace skiagram
