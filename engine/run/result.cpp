#include "engine/run/result.hpp"

#include "engine/analysis/masses.hpp"

namespace skiagram {

DoseTable dose_table(const PhotonSolver& solver) {
  const Scene& scene = solver.scene();
  return tabulate_dose(scene, solver.dose().region_energies(),
                       region_masses(*scene.geometry, scene.inventory.regions.size()));
}

Outcome conclude(const PhotonSolver& solver, const Run& run) {
  const Scene& scene = solver.scene();
  Outcome outcome;
  outcome.progress = run.progress();
  outcome.relative_error = run.relative_error();
  if (scene.project.dose.by_material) outcome.table = dose_table(solver);
  outcome.meters = solver.meters();
  outcome.spectrum = solver.spectrum().read();
  if (scene.dose_grid) {
    outcome.dose_to_world = scene.dose_grid->to_world();
    outcome.voxel_masses_g = voxel_masses(*scene.geometry, *scene.dose_grid);
    outcome.dose_mgy = dose_from_energy(solver.dose().voxel_energies(), outcome.voxel_masses_g);
  }
  return outcome;
}

}  // namespace skiagram
