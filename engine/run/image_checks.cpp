#include "engine/run/image_checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/io/body_tables.hpp"

namespace skiagram {
namespace {

void check_ct_numbers(const Scene& scene, std::size_t number, std::vector<Problem>& warnings) {
  const Body& body = scene.project.bodies[number];
  const LoadedBody& loaded = *scene.loaded[number];
  const std::vector<Label> labels = labels_of(body, loaded);
  const double top = calibration_of(scene.project).ct_numbers.back();
  double lowest = INFINITY;
  double highest = -INFINITY;
  double beyond_cm3 = 0;
  for (const VoxelVolume::Kind& kind : loaded.volume->palette) {
    if (kind.voxels == 0) continue;
    lowest = std::min<double>(lowest, kind.ct_number);
    highest = std::max<double>(highest, kind.ct_number);
    if (kind.ct_number > top && (kind.label >= labels.size() || labels[kind.label].material.empty()))
      beyond_cm3 += static_cast<double>(kind.voxels) * product(loaded.volume->spacing_mm) / units::kMm3PerCm3;
  }
  if (scene.project.calibration.kind == CalibrationKind::schneider && lowest > -200 && highest > lowest) {
    warnings.push_back({Severity::warning, "calibration.kind",
                        fmt::format("The values of {} run from {:g} to {:g}, with no air at -1000, so they "
                                    "may not be CT numbers. If they are not, give a curve for them.",
                                    body.name, lowest, highest)});
  } else if (beyond_cm3 > 0.5) {
    warnings.push_back({Severity::warning, "calibration.kind",
                        fmt::format("{:.3g} cm3 of {} lie above the curve's end at {:g}, and get its last "
                                    "density. If that is metal, give it a label with a material.",
                                    beyond_cm3, body.name, top)});
  }
}

}  // namespace

std::vector<Problem> check_images(const Scene& scene) {
  std::vector<Problem> warnings;
  for (std::size_t number = 0; number < scene.loaded.size(); ++number) {
    if (!scene.loaded[number]) continue;
    for (const std::string& doubt : scene.loaded[number]->doubts)
      warnings.push_back({Severity::warning, fmt::format("bodies[{}].file", number), doubt});
    if (scene.project.bodies[number].shape == BodyShape::ct) check_ct_numbers(scene, number, warnings);
  }
  if (scene.project.dose.skin && scene.dose_grid) {
    const Frame& voxel = scene.dose_grid->lattice_to_world;
    if (const double mm = std::max(length(voxel.x), length(voxel.y)); mm > 4)
      warnings.push_back({Severity::warning, "dose.spacing_mm",
                          fmt::format("The skin map is the mean over the outer {:.3g} mm, which is deeper "
                                      "than skin. Give dose voxels of about 2 mm.",
                                      mm)});
  }
  return warnings;
}

}  // namespace skiagram
