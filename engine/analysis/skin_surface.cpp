#include "engine/analysis/skin_surface.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <numbers>
#include <numeric>

#include "engine/analysis/masses.hpp"
#include "engine/analysis/patient_outline.hpp"
#include "engine/core/text.hpp"

namespace skiagram {
namespace {

constexpr Vec3 kHalf{0.5, 0.5, 0.5};
constexpr float kDensestSkin = 1.25F;

Vec3 spacing_of(const DoseGrid& grid) {
  return {length(grid.lattice_to_world.x), length(grid.lattice_to_world.y), length(grid.lattice_to_world.z)};
}

// Which voxels of the dose grid lie within the body, with a margin, since the grid may cover only part of it.
class Occupancy {
 public:
  static constexpr std::uint32_t kMargin = 2;

  Occupancy(const Scene& scene, const DoseGrid& grid, std::size_t body) : layers_(grid.size.z + 2 * kMargin) {
    const Frame to_world = grid.to_world() * Frame::translation(kHalf - Vec3{kMargin, kMargin, kMargin});
    tbb::parallel_for(0U, static_cast<std::uint32_t>(layers_.size()), [&](std::uint32_t z) {
      SliceMask solid{
          grid.size.x + 2 * kMargin, grid.size.y + 2 * kMargin, {spacing_of(grid).x, spacing_of(grid).y}, {}};
      for_each_index({0, 0, z}, {solid.columns, solid.rows, z + 1}, [&](Index3 voxel) {
        const auto [piece, matter] = scene.geometry->find(to_world.point(voxel.as<double>()));
        const bool is_own =
            matter.region != Matter::kSurroundings && scene.inventory.body_of_piece[piece] == body;
        solid.pixels.push_back(is_own && matter.density > kSkinLevel ? 1 : 0);
      });
      layers_[z] = outline_of(std::move(solid), scene.project.bodies[body].shape == BodyShape::ct);
    });
  }

  // An index may be up to the margin below 0.
  bool operator()(Index3 voxel) const {
    const SliceMask& layer = layers_[voxel.z + kMargin];
    return layer.pixels[std::size_t{voxel.y + kMargin} * layer.columns + (voxel.x + kMargin)] != 0;
  }

 private:
  std::vector<SliceMask> layers_;
};

std::uint32_t open_faces_of(const Occupancy& is_inside, Index3 voxel) {
  std::uint32_t faces = 0;
  for (int face = 0; face < 6; ++face) {
    Index3 next = voxel;
    next[face / 2] += face % 2 == 0 ? UINT32_MAX : 1;
    faces |= is_inside(next) ? 0 : 1U << face;
  }
  return faces;
}

// A staircase's faces, each times the cosine to the smoothed normal, add up to the area of the slope.
SkinPoint point_at(const Occupancy& is_inside, const DoseGrid& grid, Index3 voxel, std::uint32_t faces) {
  constexpr std::uint32_t kReach = Occupancy::kMargin;
  const Vec3 spacing = spacing_of(grid);
  Vec3 outward;
  for_each_index({}, Index3{1, 1, 1} * (2 * kReach + 1), [&](Index3 at) {
    const Vec3 offset = at.as<double>() - Vec3{kReach, kReach, kReach};
    if (dot(offset, offset) <= 6 && !is_inside(voxel + at - Index3{kReach, kReach, kReach}))
      outward = outward + offset / spacing;
  });
  outward = length(outward) > 1e-9 ? normalized(outward) : Vec3{0, 0, 1};
  double area = 0;
  for (int face = 0; face < 6; ++face)
    area += (faces >> face & 1U) * product(spacing) / spacing[face / 2] * std::abs(outward[face / 2]);
  const Frame to_world = grid.to_world();
  return {to_world.point(voxel.as<double>() + kHalf).as<float>(),
          to_world.vector(outward / spacing).as<float>(), static_cast<float>(area), faces};
}

}  // namespace

std::size_t skin_body(const Project& project) {
  const std::string& name = project.dose.skin_of;
  if (const std::optional<std::size_t> patient = patient_of(project); patient && name.empty())
    return *patient;
  const auto found = std::ranges::find_if(project.bodies, [&](const Body& body) {
    return !body.hidden && lower_case(body.name) == lower_case(name);
  });
  if (found != project.bodies.end()) return static_cast<std::size_t>(found - project.bodies.begin());
  throw InputError::at_key(
      "dose.skin_of",
      name.empty() ? "There are several bodies. Name the one that is the patient."
                   : fmt::format("No body that is shown is called {}. Name the patient.", in_quotes(name)));
}

SkinSurface::SkinSurface(const Scene& scene)
    : grid_(scene.dose_grid.value_or(DoseGrid{})),
      spacing_mm_(spacing_of(grid_)),
      radius_mm_(std::sqrt(scene.project.dose.skin_area_cm2 * units::kMm2PerCm2 / std::numbers::pi)) {
  const Occupancy is_inside(scene, grid_, skin_body(scene.project));
  const VoxelScales scales(*scene.geometry, grid_);
  std::vector<std::vector<std::tuple<std::uint64_t, SkinPoint, float>>> layers(grid_.size.z);
  tbb::parallel_for(0U, grid_.size.z, [&](std::uint32_t z) {
    for_each_index({0, 0, z}, {grid_.size.x, grid_.size.y, z + 1}, [&](Index3 voxel) {
      const std::uint32_t faces = is_inside(voxel) ? open_faces_of(is_inside, voxel) : 0;
      const double density = faces != 0 ? scales.density_of(voxel) : 0;
      if (density > 0.1 && density < kDensestSkin)
        layers[z].emplace_back(flat_index(voxel, grid_.size), point_at(is_inside, grid_, voxel, faces),
                               static_cast<float>(density * grid_.voxel_cm3()));
    });
  });
  row_starts_.resize(std::size_t{grid_.size.y} * grid_.size.z + 1);
  for (const auto& layer : layers) {
    for (const auto& [voxel, point, mass] : layer) {
      voxels_.push_back(voxel);
      points_.push_back(point);
      masses_g_.push_back(mass);
      ++row_starts_[voxel / grid_.size.x + 1];
    }
  }
  std::partial_sum(row_starts_.begin(), row_starts_.end(), row_starts_.begin());
}

void SkinSurface::find_patch(std::size_t centre, std::vector<std::pair<std::uint32_t, float>>& patch) const {
  // The rim fades over a voxel, so that the patch has the stated area on any grid.
  const double fade_mm = std::min({spacing_mm_.x, spacing_mm_.y, spacing_mm_.z});
  const Index3 middle = grid_index(voxels_[centre], grid_.size);
  Index3 first;
  Index3 end;
  for (int axis = 0; axis < 3; ++axis) {
    const auto reach =
        static_cast<std::uint32_t>(std::min((radius_mm_ + fade_mm / 2) / spacing_mm_[axis], 65535.0));
    first[axis] = middle[axis] - std::min(reach, middle[axis]);
    end[axis] = std::min(middle[axis] + reach + 1, grid_.size[axis]);
  }
  patch.clear();
  for_each_index(first, {first.x + 1, end.y, end.z}, [&](Index3 start) {
    const std::size_t row = std::size_t{start.z} * grid_.size.y + start.y;
    const std::uint64_t lowest = flat_index(start, grid_.size);
    const auto row_end = voxels_.begin() + row_starts_[row + 1];
    for (auto voxel = std::lower_bound(voxels_.begin() + row_starts_[row], row_end, lowest);
         voxel != row_end && *voxel < lowest + (end.x - first.x); ++voxel) {
      const auto other = static_cast<std::uint32_t>(voxel - voxels_.begin());
      const double inside =
          (radius_mm_ - length((points_[other].place - points_[centre].place).as<double>())) / fade_mm + 0.5;
      // The far side of an ear, or an arm that lies close, faces the other way.
      if (inside > 0 && dot(points_[other].normal, points_[centre].normal) > 0)
        patch.emplace_back(other, std::min(inside, 1.0));
    }
  });
}

}  // namespace skiagram
