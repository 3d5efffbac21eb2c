#include "engine/run/layout_builder.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/io/body_tables.hpp"
#include "engine/project/builtin_phantom.hpp"
#include "engine/project/calibration.hpp"

namespace skiagram {
namespace {

constexpr std::size_t kMostRegions = 65535;

// With an entry for every label that some voxel has.
std::vector<Label> labels_in_use(const Body& body, const LoadedBody& loaded, const std::string& key) {
  std::vector<Label> labels = labels_of(body, loaded);
  const bool from_one = body.shape == BodyShape::voxels && body.voxel_format() == VoxelFormat::mcgpu;
  std::set<std::uint32_t> bare;
  for (const VoxelVolume::Kind& kind : loaded.volume->palette) {
    if (kind.voxels == 0) continue;
    labels.resize(std::max<std::size_t>(labels.size(), kind.label + 1));
    Label& label = labels[kind.label];
    if (body.shape == BodyShape::ct && kind.label > 0 && label.name.empty())
      label.name = fmt::format("Label {}", kind.label);
    if (body.shape == BodyShape::voxels && label.material.empty())
      bare.insert(kind.label + (from_one ? 1 : 0));
  }
  if (bare.empty()) return labels;
  const std::string voxels =
      body.volume ? "The voxels" : "The voxels of " + in_quotes(body.file.filename().string());
  if (from_one)
    throw InputError::at_key(
        key, fmt::format("{} use material {}, but the list has only {} materials. Add the rest.", voxels,
                         *bare.begin(), body.materials.size()));
  constexpr std::size_t kMostListed = 12;
  const std::string listed =
      fmt::format("{}{}", fmt::join(bare | std::views::take(kMostListed), ", "),
                  bare.size() > kMostListed ? fmt::format(" and {} more", bare.size() - kMostListed) : "");
  throw InputError::at_key(
      key,
      bare.size() == 1
          ? fmt::format("{} use label {}, which has no material. Give it one, here or in a label_table.",
                        voxels, listed)
          : fmt::format("{} use labels {}, which have no material. Give each one, here or in a label_table.",
                        voxels, listed));
}

// The field that gave a label its material.
std::string key_of_label(const Body& body, std::uint32_t label, std::uint32_t index) {
  const bool is_listed = label < body.materials.size() && !body.materials[label].empty();
  return fmt::format("bodies[{}].{}", index,
                     is_listed || body.label_table.empty() ? "materials" : "label_table");
}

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

  void add_mesh(const Body& body, std::uint32_t index, const LoadedBody& loaded) {
    const Matter filling =
        matter({body.name, "", body.material}, body.density_g_cm3, fmt::format("bodies[{}].material", index));
    add({Shape::box, placement(body) * own_frame(body, loaded), {filling}, nullptr, loaded.mesh}, index);
  }

  void add_voxels(const Body& body, std::uint32_t index, const LoadedBody& loaded,
                  const Calibration& calibration, const std::string& calibration_key) {
    const std::string key = fmt::format("bodies[{}].materials", index);
    const std::vector<Label> labels = labels_in_use(body, loaded, key);
    Piece piece{Shape::box, placement(body) * own_frame(body, loaded), {}, loaded.volume};
    // A CT has thousands of kinds of voxel, which differ only in density from a few.
    std::map<std::pair<std::uint32_t, std::size_t>, Matter> known;
    for (const VoxelVolume::Kind& kind : loaded.volume->palette) {
      Matter& filling = piece.matter.emplace_back();
      if (kind.voxels == 0) continue;
      const Label& label = labels[kind.label];
      filling = assembly_.layout.surroundings;
      if (label.is_outside) continue;
      const bool is_calibrated = label.material.empty();
      const std::size_t bin = is_calibrated ? material_at(calibration, kind.ct_number) : 0;
      double density = is_calibrated ? density_at(calibration, kind.ct_number) : kind.density;
      if (label.density_g_cm3 > 0) density = label.density_g_cm3;
      const auto make = [&] {
        return matter({body.name, label.name, is_calibrated ? calibration.materials[bin] : label.material},
                      density, is_calibrated ? calibration_key : key_of_label(body, kind.label, index));
      };
      if (density > 0 && !known.contains({kind.label, bin})) known[{kind.label, bin}] = make();
      filling = density > 0 ? known.at({kind.label, bin}) : make();
      if (density > 0 && filling.density > 0) filling.density = static_cast<float>(density);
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

std::vector<Material> all_materials(const Project& project, const LoadedBodies& loaded) {
  std::vector<Material> materials = project.materials;
  const auto add = [&materials](const std::vector<Material>& brought) {
    for (const Material& material : brought) {
      const auto has_its_name = [&](const Material& other) {
        return lower_case(other.name) == lower_case(material.name);
      };
      if (std::ranges::none_of(materials, has_its_name)) materials.push_back(material);
    }
  };
  for (const Body& body : project.bodies) add(materials_of(body));
  for (const auto& body : loaded) {
    if (body) add(body->materials);
  }
  return materials;
}

Assembly assemble(const Project& project, const LoadedBodies& loaded, MaterialCatalog& catalog) {
  LayoutBuilder builder(catalog);
  builder.set_surroundings(project.surroundings);
  for (std::uint32_t index = 0; index < project.bodies.size(); ++index) {
    const Body& body = project.bodies[index];
    if (body.hidden) continue;
    if (!body.has_file()) {
      builder.add_solids(body, index);
    } else if (body.shape == BodyShape::mesh) {
      builder.add_mesh(body, index, *loaded[index]);
    } else {
      builder.add_voxels(
          body, index, *loaded[index], body.shape == BodyShape::ct ? calibration_of(project) : Calibration{},
          project.calibration.kind == CalibrationKind::file ? "calibration.file" : "calibration.materials");
    }
  }
  builder.set_detector(project.sensor, project.grid);
  return builder.finish();
}

}  // namespace skiagram
