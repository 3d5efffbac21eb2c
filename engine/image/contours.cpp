#include "engine/image/contours.hpp"

#include <algorithm>
#include <map>

#include "engine/core/errors.hpp"

namespace skiagram {
namespace {

// In voxel coordinates, with the axes exchanged so that z is across the planes.
using Contour = std::vector<Vec3>;

// Planes that are further apart than this are not neighbours.
constexpr double kThickestSliceMm = 10.5;

int axis_across(const std::vector<Structure>& structures, const Frame& to_voxels) {
  Vec3 extent;
  for (const Structure& structure : structures) {
    for (const Contour& contour : structure.contours) {
      Bounds bounds;
      for (const Vec3 point : contour) bounds.include({to_voxels.point(point), to_voxels.point(point)});
      for (int axis = 0; axis < 3; ++axis) extent[axis] = std::max(extent[axis], bounds.size()[axis]);
    }
  }
  for (const int axis : {2, 1, 0}) {
    if (extent[axis] < 0.5) return axis;
  }
  throw InputError::at_key(
      "",
      "The contours do not lie in the planes of the CT's slices. Choose the structure set of this series.");
}

// For each layer of voxels, the plane that stands for it; NaN where none does.
std::vector<double> planes_by_layer(const std::vector<double>& planes, std::uint32_t layers,
                                    double layer_mm) {
  const auto gap = [&](std::size_t i) {
    return i + 1 > 0 && i + 1 < planes.size() ? planes[i + 1] - planes[i] : 0;
  };
  const auto joins = [&](std::size_t i) {
    const double beside = std::max(gap(i - 1), gap(i + 1));
    return gap(i) > 0 && gap(i) * layer_mm < std::max(kThickestSliceMm, 1.05 * layer_mm) &&
           (gap(i) < 1.05 || gap(i) < 1.5 * beside);
  };
  std::vector<double> chosen(layers, NAN);
  for (std::size_t i = 0; i < planes.size(); ++i) {
    const double below = joins(i - 1) ? gap(i - 1) : (joins(i) ? gap(i) : 1);
    const double above = joins(i) ? gap(i) : below;
    const auto layer_at = [&](double z) {
      return static_cast<std::uint32_t>(std::clamp<double>(std::ceil(z - 0.5), 0, layers));
    };
    std::fill(chosen.begin() + layer_at(planes[i] - below / 2),
              chosen.begin() + layer_at(planes[i] + above / 2), planes[i]);
  }
  return chosen;
}

// Calls visit(y, first, end) for each run of centres that an odd number of the outlines surround.
template <class Visit>
void for_each_run(const std::vector<Contour>& outlines, Index3 size, Visit visit) {
  const auto next_centre = [](double at, std::uint32_t count) {
    return static_cast<std::uint32_t>(std::clamp<double>(std::ceil(at - 0.5), 0, count));
  };
  std::vector<std::pair<std::uint32_t, std::uint32_t>> crossings;
  for (const Contour& outline : outlines) {
    for (std::size_t i = 0; i < outline.size(); ++i) {
      const auto [low, high] =
          std::ranges::minmax(outline[i], outline[(i + 1) % outline.size()], {}, &Vec3::y);
      for (std::uint32_t y = next_centre(low.y, size.y); y < next_centre(high.y, size.y); ++y)
        crossings.emplace_back(
            y, next_centre(std::lerp(low.x, high.x, (y + 0.5 - low.y) / (high.y - low.y)), size.x));
    }
  }
  std::ranges::sort(crossings);
  for (std::size_t i = 0; i + 1 < crossings.size(); i += 2)
    visit(crossings[i].first, crossings[i].second, crossings[i + 1].second);
}

// The label for the structures of `old` and one more, made when first needed.
std::uint16_t joined(std::uint16_t old, std::size_t structure, std::vector<std::uint16_t>& known,
                     StructureLabels& result) {
  if (known[old] != 0) return known[old];
  if (result.members.size() > UINT16_MAX)
    throw InputError::at_key(
        "", "The structures overlap in more than 65535 ways. Remove those that you do not need.");
  std::vector<std::size_t> members = result.members[old];
  members.push_back(structure);
  result.members.push_back(std::move(members));
  return known[old] = static_cast<std::uint16_t>(result.members.size() - 1);
}

}  // namespace

StructureLabels labels_from_contours(const std::vector<Structure>& structures, Index3 size,
                                     const Frame& to_world) {
  const Frame to_voxels = to_world.inverse();
  const int axis = axis_across(structures, to_voxels);
  const auto exchanged = [axis](auto v) {
    std::swap(v[axis], v.z);
    return v;
  };
  std::vector<std::map<double, std::vector<Contour>>> outlines(structures.size());
  std::vector<double> planes;
  for (std::size_t i = 0; i < structures.size(); ++i) {
    for (Contour contour : structures[i].contours) {
      double z = 0;
      for (Vec3& point : contour) {
        point = exchanged(to_voxels.point(point));
        z += point.z / static_cast<double>(contour.size());
      }
      auto plane = std::ranges::lower_bound(planes, z - 0.1);
      if (plane == planes.end() || *plane > z + 0.1) plane = planes.insert(plane, z);
      outlines[i][*plane].push_back(std::move(contour));
    }
  }

  StructureLabels result{Image::blank(size, to_world, ValueType::uint16), {{}}};
  const std::span<std::uint16_t> labels = result.labels.values<std::uint16_t>();
  const Index3 sides = exchanged(size);
  const std::vector<double> plane_of = planes_by_layer(planes, sides.z, result.labels.spacing_mm()[axis]);
  for (std::size_t i = 0; i < structures.size(); ++i) {
    std::vector<std::uint16_t> known(result.members.size());
    for (std::uint32_t z = 0; z < sides.z; ++z) {
      if (std::isnan(plane_of[z]) || !outlines[i].contains(plane_of[z])) continue;
      for_each_run(outlines[i].at(plane_of[z]), sides,
                   [&](std::uint32_t y, std::uint32_t first, std::uint32_t end) {
                     for (std::uint32_t x = first; x < end; ++x) {
                       std::uint16_t& label = labels[flat_index(exchanged(Index3{x, y, z}), size)];
                       label = joined(label, i, known, result);
                     }
                   });
    }
  }
  return result;
}

}  // namespace skiagram
