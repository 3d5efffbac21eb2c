#include "engine/project/builtin_phantom.hpp"

#include "engine/project/calibration.hpp"

namespace skiagram {

SolidList& SolidList::part(std::string name, std::string material, double density_g_cm3) {
  next_.part = std::move(name);
  next_.material = std::move(material);
  next_.density_g_cm3 = density_g_cm3;
  return *this;
}

SolidList& SolidList::add(Shape shape, Vec3 centre, Vec3 size, Vec3 rotation_deg) {
  next_.shape = shape;
  next_.frame = Frame::translation(centre) * Frame::rotation(rotation_deg) * Frame::scaling(size / 2);
  solids_.push_back(next_);
  return *this;
}

SolidList& SolidList::rod(Vec3 from, Vec3 to, double width, double height) {
  const Vec3 axis = normalized(to - from);
  const Vec3 side = normalized(cross(std::abs(axis.z) < 0.99 ? Vec3{0, 0, 1} : Vec3{0, 1, 0}, axis));
  next_.shape = Shape::cylinder;
  next_.frame = {side * (width / 2), cross(axis, side) * (height / 2), (to - from) / 2, (from + to) / 2};
  solids_.push_back(next_);
  return *this;
}

Frame placement(const Body& body) {
  return Frame::translation(to_vec3(body.center_mm)) * Frame::rotation(to_vec3(body.rotation_deg));
}

std::vector<Material> materials_of(const Body& body) {
  if (body.shape == BodyShape::ct) return schneider_materials();
  const bool is_breast = body.shape == BodyShape::phantom && body.phantom == PhantomKind::breast;
  return is_breast ? std::vector{breast_tissue(body)} : std::vector<Material>{};
}

std::vector<Solid> solids_of(const Body& body) {
  const auto scaled = [&body](std::vector<Solid> solids) {
    for (Solid& solid : solids)
      solid.frame = Frame::scaling({body.scale, body.scale, body.scale}) * solid.frame;
    return solids;
  };
  if (body.shape == BodyShape::phantom) {
    switch (body.phantom) {
      case PhantomKind::chest: return scaled(chest_phantom());
      case PhantomKind::head: return scaled(head_phantom());
      case PhantomKind::breast: return breast_phantom(body);
      case PhantomKind::slab: return slab_phantom(body);
      case PhantomKind::step_wedge: return step_wedge_phantom(body);
      case PhantomKind::ctdi_head: return ctdi_phantom(160, body.length_mm);
      case PhantomKind::ctdi_body: return ctdi_phantom(320, body.length_mm);
      case PhantomKind::contrast_inserts: return contrast_phantom(body);
      case PhantomKind::line_pairs: return line_pair_phantom(body);
      case PhantomKind::shepp_logan: return scaled(shepp_logan_phantom());
    }
  }
  SolidList list;
  list.part("", body.material, body.density_g_cm3);
  if (body.shape == BodyShape::sphere) return list.ball({}, body.diameter_mm).take();
  Shape shape = Shape::box;
  if (body.shape == BodyShape::ellipsoid) shape = Shape::ellipsoid;
  if (body.shape == BodyShape::cylinder) shape = Shape::cylinder;
  return list.add(shape, {}, to_vec3(body.size_mm)).take();
}

}  // namespace skiagram
