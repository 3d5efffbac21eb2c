#include "ui/model/dose_preview.hpp"

#include "engine/analysis/masses.hpp"

namespace skiagram::ui {

namespace {

void scale(DoseSnapshot& dose, double photons) {
  dose.is_per_photon = false;
  for (std::vector<float>* values : {&dose.mgy.means, &dose.mgy.errors}) {
    for (float& value : *values) value = static_cast<float>(value * photons);
  }
  dose.reference_mgy = static_cast<float>(dose.reference_mgy * photons);
  for (MeterReading& meter : dose.meters) {
    meter.kerma_mgy = meter.kerma_mgy * photons;
    meter.energy_kev = meter.energy_kev * photons;
  }
  if (!dose.table) return;
  for (std::vector<DoseRow>* rows : {&dose.table->bodies, &dose.table->materials}) {
    for (DoseRow& row : *rows) row.energy_kev = row.energy_kev * photons;
  }
  if (auto& gland = dose.table->glandular) gland->energy_kev = gland->energy_kev * photons;
}

}  // namespace

EnergySample::EnergySample(Revision of, std::shared_ptr<const Scene> in, const PhotonSolver& solver,
                           double of_photons, std::uint64_t most_voxels)
    : revision(of),
      scene(std::move(in)),
      histories(solver.dose().histories()),
      spectrum(solver.spectrum().read()),
      meters(solver.meters()),
      photons(of_photons) {
  const DoseTally& tally = solver.dose();
  if (scene->project.dose.by_material) regions = tally.region_energies();
  const std::optional<DoseGrid>& grid = scene->dose_grid;
  if (!grid) return;
  while (element_count(binned(grid->size, binning)) > most_voxels) ++binning;
  voxels = tally.voxel_energies(binning);
}

std::shared_ptr<const DoseSnapshot> stored_dose(Revision revision, const StoredResult& result,
                                                const Project& project, const Scene* scene) {
  Outcome outcome = result.outcome();
  const float reference = reference_dose(outcome.dose_mgy.means, outcome.voxel_masses_g);
  auto dose = std::make_shared<DoseSnapshot>(
      revision, result.progress().histories, std::move(outcome.spectrum), std::move(outcome.table),
      std::move(outcome.dose_mgy), outcome.dose_to_world, reference, std::move(outcome.meters));
  if (project.exposure.scale != ExposureScale::photon)
    scale(*dose, scene != nullptr ? scene->photons() : result.photons());
  if (scene != nullptr) dose->exposure = exposure_figures(*scene);
  return dose;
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
    dose->table = tabulate_dose(scene, *sample.regions, *masses);
  }
  if (const auto& grid = scene.dose_grid) {
    const auto masses = voxel_masses_.get({scene.geometry, *grid, sample.binning}, [&] {
      return std::make_shared<std::vector<float>>(voxel_masses(*scene.geometry, *grid, sample.binning));
    });
    dose->mgy = dose_from_energy(std::move(sample.voxels), *masses);
    dose->to_world = grid->to_world() * Frame::scaling(Vec3{1, 1, 1} * sample.binning);
    dose->reference_mgy = reference_dose(dose->mgy.means, *masses);
  }
  dose->meters = std::move(sample.meters);
  dose->exposure = exposure_figures(scene);
  if (scene.is_scaled()) scale(*dose, sample.photons);
  return dose;
}

}  // namespace skiagram::ui
