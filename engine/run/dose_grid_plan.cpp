#include "engine/run/dose_grid_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"

namespace skiagram {
namespace {

constexpr double kSkinDepthMm = 2;

double round_spacing(double longest_side_mm) {
  const double least = longest_side_mm / 128;
  const double decade = std::pow(10, std::floor(std::log10(least)));
  for (const double step : {1.0, 2.0, 2.5, 4.0, 5.0}) {
    if (step * decade >= least) return step * decade;
  }
  return 10 * decade;
}

DoseGrid regular_grid(const Dose& dose, const Bounds& bounds) {
  const Vec3 extent = bounds.size();
  const double usual = dose.skin ? kSkinDepthMm : round_spacing(std::max({extent.x, extent.y, extent.z}));
  const double side = dose.spacing_mm > 0 ? dose.spacing_mm : usual;
  Vec3 counts;
  for (int axis = 0; axis < 3; ++axis) counts[axis] = std::max(1.0, std::ceil(extent[axis] / side - 1e-6));
  if (std::max({counts.x, counts.y, counts.z}) > VoxelVolume::kLongestSide) {
    throw InputError::at_key("dose.spacing_mm",
                             fmt::format("The grid would have {:g} x {:g} x {:g} voxels, and the limit is "
                                         "65535 a side. Give a larger spacing.",
                                         counts.x, counts.y, counts.z));
  }
  return {Frame::translation(bounds.centre() - counts * (side / 2)) * Frame::scaling({side, side, side}),
          {},
          counts.as<std::uint32_t>()};
}

DoseGrid volume_grid(const Dose& dose, const Piece& piece) {
  DoseGrid grid{piece.voxels_to_world(), {}, {}};
  const Index3 size = piece.volume->size;
  const Frame& voxel = grid.lattice_to_world;
  const Vec3 spacing_mm{length(voxel.x), length(voxel.y), length(voxel.z)};
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t first = dose.first_voxel.at(axis);
    const std::int64_t last = dose.last_voxel.at(axis) < 0 ? size[axis] - 1 : dose.last_voxel.at(axis);
    if (first > last || last >= size[axis]) {
      throw InputError::at_key(first > last ? "dose.first_voxel" : "dose.last_voxel",
                               fmt::format("The dose region is empty or reaches outside the body's {} x {} x "
                                           "{} voxels. Keep it inside them.",
                                           size.x, size.y, size.z));
    }
    grid.joined[axis] = static_cast<std::uint32_t>(
        std::clamp<double>(std::round(dose.spacing_mm / spacing_mm[axis]), 1, size[axis]));
    grid.first[axis] = static_cast<std::uint32_t>(first / grid.joined[axis]);
    grid.size[axis] = static_cast<std::uint32_t>(last / grid.joined[axis] - grid.first[axis] + 1);
  }
  grid.lattice_to_world = voxel * Frame::scaling(grid.joined.as<double>());
  return grid;
}

}  // namespace

std::optional<DoseGrid> plan_dose_grid(const Project& project, const Inventory& inventory,
                                       const Geometry& geometry) {
  const Dose& dose = project.dose;
  const std::vector<Piece>& pieces = geometry.layout().pieces;
  if (dose.grid == DoseGridKind::none || pieces.empty()) return std::nullopt;
  if (dose.grid == DoseGridKind::regular) return regular_grid(dose, geometry.bounds());
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const std::string& name = project.bodies[inventory.body_of_piece[i]].name;
    if (pieces[i].volume && (dose.volume.empty() || lower_case(dose.volume) == lower_case(name)))
      return volume_grid(dose, pieces[i]);
  }
  throw InputError::at_key(
      "dose.volume",
      fmt::format(R"(No body{} is made of voxels. Name one that is, or set grid to "regular".)",
                  dose.volume.empty() ? "" : " called " + in_quotes(dose.volume)));
}

}  // namespace skiagram
