#include "engine/run/result.hpp"

#include "engine/analysis/masses.hpp"

namespace skiagram {

Outcome conclude(const PhotonSolver& solver, const Run& run) {
  const Scene& scene = solver.scene();
  Outcome outcome;
  outcome.progress = run.progress();
  outcome.relative_error = run.relative_error();
  if (scene.project.dose.by_material) {
    outcome.table = tabulate_dose(scene.inventory, solver.dose().region_energies(),
                                  region_masses(*scene.geometry, scene.inventory.regions.size()));
  }
  outcome.spectrum = solver.spectrum().read();
  if (scene.dose_grid) {
    outcome.dose_to_world = scene.dose_grid->to_world();
    outcome.voxel_masses_g = voxel_masses(*scene.geometry, *scene.dose_grid);
    outcome.dose_mgy = dose_from_energy(solver.dose().voxel_energies(), outcome.voxel_masses_g);
  }
  return outcome;
}

}  // namespace skiagram
