#include "engine/run/layout_builder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/project/builtin_phantom.hpp"

namespace skiagram {
namespace {

constexpr std::size_t kMostRegions = 65535;

class LayoutBuilder {
 public:
  explicit LayoutBuilder(MaterialCatalog& catalog) : catalog_(&catalog) {}

  void set_surroundings(const std::string& material) {
    assembly_.layout.surroundings = matter({"", "", material}, 0, "surroundings");
  }

  void add_solids(const Body& body, std::uint32_t index) {
    const std::string key = fmt::format("bodies[{}].material", index);
    for (const Solid& solid : solids_of(body)) {
      add({solid.shape,
           placement(body) * solid.frame,
           {matter({body.name, solid.part, solid.material}, solid.density_g_cm3, key)},
           nullptr},
          index);
    }
  }

  void add_voxels(const Body& body, std::uint32_t index, const std::shared_ptr<const VoxelVolume>& volume) {
    const std::string key = fmt::format("bodies[{}].materials", index);
    const bool from_one = body.voxel_format() == VoxelFormat::mcgpu;
    Piece piece{Shape::box,
                placement(body) * Frame::scaling(volume->extent_mm() * to_vec3(body.stretch) / 2),
                {},
                volume};
    for (const VoxelVolume::Kind& kind : volume->palette) {
      if (kind.voxels > 0 && kind.label >= body.materials.size()) {
        throw InputError::at_key(
            key, fmt::format("The voxels use {} {}, but the list has only {} materials. Add the rest.",
                             from_one ? "material" : "label", kind.label + (from_one ? 1 : 0),
                             body.materials.size()));
      }
      if (kind.voxels > 0 && body.materials[kind.label].empty())
        throw InputError::at_key(
            key, fmt::format("The voxels use label {}, which has no material. Give it one.", kind.label));
      piece.matter.push_back(kind.voxels == 0
                                 ? Matter{}
                                 : matter({body.name, "", body.materials[kind.label]}, kind.density, key));
    }
    add(std::move(piece), index);
  }

  void set_detector(const Sensor& sensor, const ScatterGrid& grid) {
    DetectorMatter& parts = assembly_.detector;
    if (sensor.has_material()) {
      parts.layer =
          matter_of(resolve(sensor.material, "sensor.material"), sensor.density_g_cm3, "sensor.material");
      if (parts.layer.density == 0)
        throw InputError::at_key("sensor.material", "Vacuum senses nothing. Name a material.");
      if (sensor.cover_mm > 0)
        parts.cover = matter_of(resolve(sensor.cover, "sensor.cover"), 0, "sensor.cover");
    }
    if (grid.kind == GridKind::focused) {
      parts.strip = matter_of(resolve(grid.strip_material, "grid.strip_material"), 0, "grid.strip_material");
      parts.gap = matter_of(resolve(grid.interspace, "grid.interspace"), 0, "grid.interspace");
    }
  }

  Assembly finish() {
    // The tables need a row even when all is vacuum.
    if (assembly_.substances.empty()) row_of(resolve("H", ""));
    return std::move(assembly_);
  }

 private:
  void add(Piece piece, std::uint32_t body) {
    assembly_.layout.pieces.push_back(std::move(piece));
    assembly_.inventory.body_of_piece.push_back(body);
  }

  const ResolvedMaterial& resolve(const std::string& name, const std::string& key) {
    if (!resolved_.contains(name)) resolved_.emplace(name, catalog_->resolve(name, key));
    return resolved_.at(name);
  }

  // Materials that differ only in density share a row.
  std::uint16_t row_of(const ResolvedMaterial& material) {
    const auto row =
        std::ranges::find(assembly_.substances, material.substance) - assembly_.substances.begin();
    if (row == std::ssize(assembly_.substances)) {
      assembly_.substances.push_back(material.substance);
      assembly_.inventory.materials.push_back(material.name);
    }
    return static_cast<std::uint16_t>(row);
  }

  Matter matter(Inventory::Region region, double density, const std::string& key) {
    const ResolvedMaterial& material = resolve(region.material, key);
    region.material = material.name;
    assembly_.inventory.densities[material.name] = material.density_g_cm3;
    const auto [entry, is_new] = regions_.try_emplace(region, regions_.size());
    if (is_new) assembly_.inventory.regions.push_back(region);
    if (regions_.size() > kMostRegions) {
      throw InputError::at_key("bodies",
                               "There are more than 65535 pairs of body and material. Merge some bodies.");
    }
    Matter filling = matter_of(material, density, key);
    filling.region = entry->second;
    return filling;
  }

  Matter matter_of(const ResolvedMaterial& material, double density, const std::string& key) {
    if (!material.substance) return {};
    if (density <= 0) density = material.density_g_cm3;
    if (density <= 0) {
      throw InputError::at_key(
          key, fmt::format(
                   "The density of {} is not known. Give density_g_cm3, in the body or under [[materials]].",
                   in_quotes(material.name)));
    }
    return {static_cast<float>(density), row_of(material)};
  }

  MaterialCatalog* catalog_;
  Assembly assembly_;
  std::map<std::string, ResolvedMaterial> resolved_;
  std::map<Inventory::Region, std::uint16_t> regions_;
};

}  // namespace

std::vector<Material> all_materials(const Project& project) {
  std::vector<Material> materials = project.materials;
  for (const Body& body : project.bodies) {
    for (const Material& implied : materials_of(body)) {
      if (std::ranges::count(materials, implied.name, &Material::name) == 0) materials.push_back(implied);
    }
  }
  return materials;
}

Assembly assemble(const Project& project, MaterialCatalog& catalog, const VolumeSource& volume_of) {
  LayoutBuilder builder(catalog);
  builder.set_surroundings(project.surroundings);
  for (std::uint32_t index = 0; index < project.bodies.size(); ++index) {
    const Body& body = project.bodies[index];
    if (body.hidden) continue;
    if (body.shape == BodyShape::voxels) {
      builder.add_voxels(body, index, volume_of(body));
    } else {
      builder.add_solids(body, index);
    }
  }
  builder.set_detector(project.sensor, project.grid);
  return builder.finish();
}

}  // namespace skiagram
