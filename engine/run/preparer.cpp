#include "engine/run/preparer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/core/text.hpp"
#include "engine/io/mcgpu/spectrum_file.hpp"
#include "engine/io/mcgpu/voxel_file.hpp"
#include "engine/io/painted_voxels.hpp"
#include "engine/io/raw_labels.hpp"
#include "engine/project/validate.hpp"
#include "engine/run/dose_grid_plan.hpp"
#include "engine/run/layout_builder.hpp"

namespace skiagram {
namespace {

std::vector<SpectrumBin> bins_of(const Source& source) {
  if (source.spectrum == SpectrumKind::line) return {{source.energy_kev, source.energy_kev, 1}};
  const std::size_t to_upper_edge = source.energies_kev.size() - source.weights.size();
  std::vector<SpectrumBin> bins;
  bins.reserve(source.weights.size());
  for (std::size_t i = 0; i < source.weights.size(); ++i) {
    bins.push_back({source.energies_kev[i], source.energies_kev[i + to_upper_edge], source.weights[i]});
  }
  return bins;
}

// Tables reach to the next power of two, so that most changes of voltage reuse them.
double table_top_kev(const Scene& scene) {
  const Spectrum& spectrum = *scene.spectrum;
  double top = std::exp2(std::floor(std::log2(spectrum.highest_kev())) + 1);
  for (std::size_t i = 0; i < scene.substances.size(); ++i) {
    const Substance& substance = *scene.substances[i];
    if (spectrum.lowest_kev() < substance.lowest_kev() || spectrum.highest_kev() > substance.highest_kev()) {
      const bool from_file = scene.project.source.spectrum == SpectrumKind::file;
      throw InputError::at_key(from_file ? "source.file" : "source.spectrum",
                               fmt::format("The spectrum runs from {:g} to {:g} keV, but material {} has "
                                           "data from {:g} to {:g} keV. Keep the spectrum within that{}.",
                                           spectrum.lowest_kev(), spectrum.highest_kev(),
                                           in_quotes(scene.inventory.materials[i]), substance.lowest_kev(),
                                           substance.highest_kev(), from_file ? "; its file is in eV" : ""));
    }
    top = std::min(top, substance.highest_kev());
  }
  return top;
}

// Scattering softens the beam. Coarse steps let a small change of spectrum keep its zones.
float typical_kev(const Spectrum& spectrum) {
  return static_cast<float>(std::exp2(std::round(4 * std::log2(0.8 * spectrum.mean_kev())) / 4));
}

}  // namespace

std::shared_ptr<const Scene> Preparer::prepare(const Project& project) {
  if (const std::vector<Problem> problems = validate(project); !problems.empty())
    throw InputError(problems.front());

  auto scene = std::make_shared<Scene>();
  scene->project = project;
  scene->spectrum = spectrum_of(project.source);
  Assembly assembly = assemble(project, catalog_, [this](const Body& body) { return volume_of(body); });
  scene->inventory = std::move(assembly.inventory);
  scene->substances = std::move(assembly.substances);

  const double top_kev = table_top_kev(*scene);
  scene->tables = tables_.get({scene->substances, top_kev}, [&] {
    return std::make_shared<InteractionTables>(scene->substances, top_kev);
  });
  const Layout anchored = assembly.layout.seen_from_anchor();
  const auto grid = grid_.get(anchored, [&] { return std::make_shared<CellGrid>(anchored); });
  scene->geometry =
      geometry_.get(assembly.layout, [&] { return std::make_shared<Geometry>(assembly.layout, grid); });
  const float typical = typical_kev(*scene->spectrum);
  scene->majorants = majorants_.get({grid, scene->tables, typical}, [&] {
    return std::make_shared<Majorants>(*grid, *scene->tables, typical);
  });
  scene->quadrature = quadrature_.get({scene->spectrum, scene->tables}, [&] {
    return std::make_shared<SpectralQuadrature>(*scene->spectrum, scene->substances, *scene->tables);
  });
  scene->dose_grid = plan_dose_grid(project, scene->inventory, *scene->geometry);
  if (project.run.error_of == ErrorTarget::dose && !scene->dose_grid) {
    throw InputError::at_key(
        "run.error_of",
        R"(There is no dose grid to take the error of. Add a body and set dose.grid, or choose "image".)");
  }
  return scene;
}

std::shared_ptr<const Spectrum> Preparer::spectrum_of(const Source& source) {
  if (source.spectrum == SpectrumKind::file) {
    return spectrum_file_.get(FileStamp(source.file),
                              [&] { return std::make_shared<Spectrum>(mcgpu::read_spectrum(source.file)); });
  }
  const std::vector<SpectrumBin> bins = bins_of(source);
  return spectrum_table_.get(bins, [&] { return std::make_shared<Spectrum>(bins); });
}

std::shared_ptr<const VoxelVolume> Preparer::volume_of(const Body& body) {
  if (body.volume) return body.volume;
  return volumes_.get({FileStamp(body.file), body.voxels, body.spacing_mm}, [&] {
    const Index3 size =
        Vector3<std::int64_t>{body.voxels[0], body.voxels[1], body.voxels[2]}.as<std::uint32_t>();
    if (body.voxel_format() == VoxelFormat::painted)
      return std::make_shared<VoxelVolume>(read_painted_voxels(body.file, watcher_));
    return std::make_shared<VoxelVolume>(
        body.voxel_format() == VoxelFormat::mcgpu
            ? mcgpu::read_voxels(body.file, watcher_)
            : read_raw_labels(body.file, size, to_vec3(body.spacing_mm), watcher_));
  });
}

}  // namespace skiagram
