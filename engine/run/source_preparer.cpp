#include "engine/run/source_preparer.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <utility>

#include "engine/core/text.hpp"
#include "engine/io/scanner_tables.hpp"
#include "engine/io/spectrum_import.hpp"
#include "engine/project/validate.hpp"

namespace skiagram {
namespace {

Spectrum typed_spectrum(const Source& source) {
  if (source.spectrum == SpectrumKind::line) return {{{source.energy_kev, source.energy_kev, 1}}};
  const std::size_t to_upper_edge = source.energies_kev.size() - source.weights.size();
  Spectrum spectrum;
  for (std::size_t i = 0; i < source.weights.size(); ++i) {
    if (source.weights[i] > 0)
      spectrum.bins.push_back(
          {source.energies_kev[i], source.energies_kev[i + to_upper_edge], source.weights[i]});
  }
  return spectrum;
}

}  // namespace

Absorber absorber_of(MaterialCatalog& catalog, const std::string& material, double mm,
                     const std::string& key) {
  const ResolvedMaterial resolved = catalog.resolve(material, key);
  if (resolved.substance && resolved.density_g_cm3 <= 0) {
    throw InputError::at_key(
        key,
        fmt::format("The density of {} is not known.{} Define it under [[materials]], with density_g_cm3.",
                    in_quotes(material), element_suggestion(material)));
  }
  return {resolved.substance, resolved.density_g_cm3, mm};
}

Project SourcePreparer::with_files_read(Project project) {
  Scan& scan = project.scan;
  const bool has_poses = scan.path == ScanPath::poses;
  const bool has_currents = scan.path != ScanPath::single && scan.modulation == Modulation::file;
  if (has_poses) {
    scan.poses = poses_.get({FileStamp(scan.poses_file), project.source.anode}, [&] {
      return std::make_shared<PoseList>(read_poses(scan.poses_file, project.source.anode));
    });
    if (scan.poses->kv.size() + scan.poses->copper_mm.size() > 0 &&
        project.source.spectrum != SpectrumKind::tube)
      throw InputError::at_key(
          "source.spectrum",
          R"(The list of poses has a column of kv or copper, which needs the tube model. Choose "tube".)");
  }
  if (has_currents) scan = with_currents_read(scan);
  if (has_poses || has_currents) require_valid(project);
  return project;
}

RadiationRecipe SourcePreparer::recipe_of(const Project& project, MaterialCatalog& catalog) {
  const Source& source = project.source;
  RadiationRecipe recipe;
  if (source.spectrum == SpectrumKind::tube) {
    recipe.tube = {source.anode, source.kv, source.anode_angle_deg, source.anode_side};
  } else if (source.spectrum == SpectrumKind::quality) {
    recipe.quality = source.quality;
    recipe.tube = {Anode::tungsten, kStandardQualities.at(source.quality).kv, source.anode_angle_deg,
                   source.anode_side};

  } else if (source.spectrum == SpectrumKind::file) {
    recipe.given = *spectrum_file_.get(
        FileStamp(source.file), [&] { return std::make_shared<Spectrum>(import_spectrum(source.file)); });
  } else {
    recipe.given = typed_spectrum(source);
  }
  for (const auto& [material, mm] : source.filters_mm)
    recipe.filters.push_back(absorber_of(catalog, material, mm, "source.filters_mm"));
  if (source.spectrum != SpectrumKind::line && !recipe.quality) recipe.hvl_mm_al = source.hvl_mm_al;
  recipe.output_ugy_per_mas = source.output_ugy_per_mas;
  if (recipe.quality || recipe.hvl_mm_al > 0)
    recipe.aluminium = absorber_of(catalog, "Al", 0, "source.hvl_mm_al");
  if (recipe.quality || poses_of(project.scan) != nullptr)
    recipe.copper = absorber_of(catalog, "Cu", 0, "source.quality");
  recipe.air = absorber_of(catalog, "air", units::kMmPerM, "materials");

  if (project.bowtie.kind == BowtieKind::none) return recipe;
  recipe.bowtie =
      project.bowtie.kind == BowtieKind::file ? with_profile_read(project.bowtie) : project.bowtie;
  recipe.bowtie_material = absorber_of(catalog, project.bowtie.material, 0, "bowtie.material");
  if (project.bowtie.kind == BowtieKind::cylinder) {
    recipe.water = absorber_of(catalog, "water", 0, "materials");
    // Rounded, so that turning the tube about the isocentre keeps the table.
    recipe.isocentre_mm =
        std::round(own_pose(project).tube.inverse().point(to_vec3(project.scan.isocenter_mm)).y);
  }
  return recipe;
}

std::shared_ptr<const SourcePlan> SourcePreparer::plan(const Project& project, const Absorber& surroundings,
                                                       MaterialCatalog& catalog) {
  const RadiationRecipe recipe = recipe_of(project, catalog);
  const std::shared_ptr<const Radiation> radiation =
      radiation_.get(recipe, [&] { return std::make_shared<Radiation>(recipe); });
  if (std::exchange(tabulated_, radiation) != radiation) emitters_.clear();

  return std::make_shared<SourcePlan>(
      project, *radiation, surroundings,
      [&](const std::vector<Drive>& drives, const DirectionLattice& lattice) {
        std::vector<std::shared_ptr<const Emitter>> used(drives.size());
        tbb::parallel_for(std::size_t{0}, drives.size(), [&](std::size_t i) {
          const auto known = std::as_const(emitters_).find(drives[i]);
          const bool is_known = known != emitters_.cend() && known->second->lattice() == lattice;
          used[i] =
              is_known ? known->second : std::make_shared<Emitter>(radiation->driven(drives[i]), lattice);
        });
        emitters_.clear();
        for (std::size_t i = 0; i < drives.size(); ++i) emitters_[drives[i]] = used[i];
        return used;
      });
}

}  // namespace skiagram
