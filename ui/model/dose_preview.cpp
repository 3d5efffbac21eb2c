#include "ui/model/dose_preview.hpp"

#include "engine/analysis/masses.hpp"

namespace skiagram::ui {

EnergySample::EnergySample(Revision of, std::shared_ptr<const Scene> in, const PhotonSolver& solver,
                           std::uint64_t most_voxels)
    : revision(of),
      scene(std::move(in)),
      histories(solver.dose().histories()),
      spectrum(solver.spectrum().read()) {
  const DoseTally& tally = solver.dose();
  if (scene->project.dose.by_material) regions = tally.region_energies();
  const std::optional<DoseGrid>& grid = scene->dose_grid;
  if (!grid) return;
  while (element_count(binned(grid->size, binning)) > most_voxels) ++binning;
  voxels = tally.voxel_energies(binning);
}

std::shared_ptr<const DoseSnapshot> dose_of_outcome(Revision revision, std::uint64_t histories,
                                                    Outcome outcome) {
  const float reference = reference_dose(outcome.dose_mgy.means, outcome.voxel_masses_g);
  return std::make_shared<DoseSnapshot>(revision, histories, std::move(outcome.spectrum),
                                        std::move(outcome.table), std::move(outcome.dose_mgy),
                                        outcome.dose_to_world, reference);
}

std::shared_ptr<const DoseSnapshot> DosePreview::develop(EnergySample sample) {
  const Scene& scene = *sample.scene;
  auto dose = std::make_shared<DoseSnapshot>();
  dose->revision = sample.revision;
  dose->histories = sample.histories;
  dose->spectrum = std::move(sample.spectrum);
  if (sample.regions) {
    const auto masses = region_masses_.get(scene.geometry, [&] {
      return std::make_shared<std::vector<double>>(
          region_masses(*scene.geometry, scene.inventory.regions.size()));
    });
    dose->table = tabulate_dose(scene.inventory, *sample.regions, *masses);
  }
  if (const auto& grid = scene.dose_grid) {
    const auto masses = voxel_masses_.get({scene.geometry, *grid, sample.binning}, [&] {
      return std::make_shared<std::vector<float>>(voxel_masses(*scene.geometry, *grid, sample.binning));
    });
    dose->mgy = dose_from_energy(std::move(sample.voxels), *masses);
    dose->to_world = grid->to_world() * Frame::scaling(Vec3{1, 1, 1} * sample.binning);
    dose->reference_mgy = reference_dose(dose->mgy.means, *masses);
  }
  return dose;
}

}  // namespace skiagram::ui
