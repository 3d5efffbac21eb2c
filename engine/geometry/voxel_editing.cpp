#include "engine/geometry/voxel_editing.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "engine/core/errors.hpp"

namespace skiagram {
namespace {

constexpr Vec3 kHalf{0.5, 0.5, 0.5};
constexpr std::uint32_t kBrickSide = 16;

// A copy of a volume that takes one label, at its material's own density.
class Canvas {
 public:
  Canvas(const Piece& piece, std::uint32_t label)
      : volume_(*piece.volume), to_world_(piece.voxels_to_world()) {
    auto& palette = volume_.palette;
    auto kind =
        std::ranges::find_if(palette, [&](const auto& k) { return k.label == label && k.density == 0; });
    if (kind == palette.end()) kind = std::ranges::find(palette, 0, &VoxelVolume::Kind::voxels);
    code_ = static_cast<std::uint32_t>(kind - palette.begin());
    if (code_ == 1U << 16)
      throw InputError::at_key(
          "", "The volume already holds 65536 kinds of voxel. Threshold some into one label first.");
    if (kind == palette.end()) palette.emplace_back();
    palette[code_] = {label, 0, palette[code_].voxels};
    if (volume_.wide() && !piece.volume->wide()) {
      volume_.bytes.assign(2 * piece.volume->bytes.size(), 0);
      for (std::size_t i = 0; i < piece.volume->bytes.size(); ++i)
        volume_.bytes[2 * i] = piece.volume->bytes[i];
    }
  }

  Vec3 centre_of(Index3 voxel) const { return to_world_.point(voxel.as<double>() + kHalf); }

  // Half open, so that a plane between two layers takes just one.
  bool is_in(const Slab& slab, Index3 voxel) const {
    const double layer = std::abs(to_world_.x[slab.axis]) + std::abs(to_world_.y[slab.axis]) +
                         std::abs(to_world_.z[slab.axis]);
    const double offset =
        (centre_of(voxel)[slab.axis] - slab.position_mm) / std::max(slab.thickness_mm, layer) - 1e-9;
    return offset > -0.5 && offset <= 0.5;
  }

  void mark(std::uint64_t voxel) {
    --volume_.palette[volume_.codes()[voxel]].voxels;
    ++volume_.palette[code_].voxels;
    volume_.set_code(voxel, code_);
  }

  VoxelVolume take() { return std::move(volume_); }

 private:
  VoxelVolume volume_;
  Frame to_world_;
  std::uint32_t code_;
};

// The voxels whose centres are in a box of the world, widened by `margin` voxels.
std::pair<Index3, Index3> voxels_in(const Piece& piece, const Bounds& box, double margin) {
  const Bounds local = box.mapped(piece.voxels_to_world().inverse());
  std::pair<Index3, Index3> range;
  for (int axis = 0; axis < 3; ++axis) {
    const auto clamped = [&](double x) {
      return static_cast<std::uint32_t>(std::clamp<double>(std::round(x), 0, piece.volume->size[axis]));
    };
    range.first[axis] = clamped(local.low[axis] - margin);
    range.second[axis] = clamped(local.high[axis] + margin);
  }
  return range;
}

// Calls visit(offset, bytes) for each row of a brick.
template <class Visit>
void for_each_row(const VoxelVolume& volume, Index3 brick, Visit visit) {
  const Index3 first = brick * kBrickSide;
  const std::size_t width = volume.wide() ? 2 : 1;
  for_each_index(first, first + Index3{1, kBrickSide, kBrickSide}, [&](Index3 start) {
    if (within(start, volume.size))
      visit(flat_index(start, volume.size) * width, std::min(kBrickSide, volume.size.x - start.x) * width);
  });
}

}  // namespace

VoxelVolume painted(const Piece& piece, const Slab& slab, const std::vector<Vec3>& path, double radius_mm,
                    std::uint32_t label) {
  Canvas canvas(piece, label);
  Vec3 reach{radius_mm, radius_mm, radius_mm};
  reach[slab.axis] = slab.thickness_mm / 2;
  for (std::size_t i = 0; i < path.size(); ++i) {
    const Vec3 from = path[i == 0 ? 0 : i - 1];
    const Vec3 along = path[i] - from;
    Bounds box = Bounds::around(from, reach);
    box.include(Bounds::around(path[i], reach));
    const auto [first, end] = voxels_in(piece, box, 1);
    for_each_index(first, end, [&](Index3 voxel) {
      Vec3 offset = canvas.centre_of(voxel) - from;
      offset[slab.axis] = 0;
      const double nearest = std::clamp(dot(offset, along) / (dot(along, along) + 1e-30), 0.0, 1.0);
      if (length(offset - along * nearest) <= radius_mm && canvas.is_in(slab, voxel))
        canvas.mark(flat_index(voxel, piece.volume->size));
    });
  }
  return canvas.take();
}

VoxelVolume filled(const Piece& piece, const Slab& slab, Vec3 seed, std::uint32_t label) {
  const VoxelVolume& old = *piece.volume;
  const auto label_of = [&](Index3 voxel) {
    return old.palette[old.codes()[flat_index(voxel, old.size)]].label;
  };
  Canvas canvas(piece, label);
  const Index3 start = floor_indices(piece.voxels_to_world().inverse().point(seed).as<float>());
  if (!within(start, old.size)) return canvas.take();
  std::vector<bool> seen(element_count(old.size));
  for (std::vector<Index3> waiting{start}; !waiting.empty();) {
    const Index3 voxel = waiting.back();
    waiting.pop_back();
    canvas.mark(flat_index(voxel, old.size));
    for (int side = 0; side < 6; ++side) {
      Index3 next = voxel;
      next[side / 2] += side % 2 == 0 ? 1 : UINT32_MAX;
      if (!within(next, old.size) || seen[flat_index(next, old.size)] || label_of(next) != label_of(start) ||
          !canvas.is_in(slab, next))
        continue;
      seen[flat_index(next, old.size)] = true;
      waiting.push_back(next);
    }
  }
  return canvas.take();
}

VoxelVolume thresholded(const Piece& piece, const VoxelVolume& source, std::span<const float> values,
                        double low, double high, std::uint32_t label) {
  Canvas canvas(piece, label);
  const VoxelCodes codes = source.codes();
  for (std::uint64_t voxel = 0; voxel < element_count(piece.volume->size); ++voxel) {
    const float value = values[codes[voxel]];
    if (value >= static_cast<float>(low) && value <= static_cast<float>(high)) canvas.mark(voxel);
  }
  return canvas.take();
}

std::optional<Cropped> cropped(const Piece& piece, const Bounds& keep) {
  const VoxelVolume& old = *piece.volume;
  const auto [first, end] = voxels_in(piece, keep, 0);
  VoxelVolume volume{end - first, old.spacing_mm, old.palette, {}, old.place};
  if (element_count(volume.size) == 0) return std::nullopt;
  volume.bytes.resize(element_count(volume.size) * (old.wide() ? 2 : 1));
  for_each_index({}, volume.size, [&](Index3 at) {
    volume.set_code(flat_index(at, volume.size), old.codes()[flat_index(first + at, old.size)]);
  });
  volume.count_voxels();
  if (volume.place)
    volume.place->frame.origin =
        volume.place->frame.point(((first + end).as<double>() - old.size.as<double>()) * old.spacing_mm / 2);
  return Cropped{std::move(volume), piece.voxels_to_world().point((first + end).as<double>() / 2)};
}

std::optional<VoxelVolume> voxelised(const Geometry& geometry, double spacing_mm,
                                     const std::function<bool(double)>& proceed) {
  Vec3 counts = geometry.bounds().size() / spacing_mm;
  for (int axis = 0; axis < 3; ++axis) counts[axis] = std::max(std::ceil(counts[axis] - 1e-6), 1.0);
  if (std::max({counts.x, counts.y, counts.z}) > VoxelVolume::kLongestSide || product(counts) > 2e9) {
    throw InputError::at_key(
        "",
        fmt::format(
            "That would make {:g} x {:g} x {:g} voxels, and the limit here is 2e9. Give a larger spacing.",
            counts.x, counts.y, counts.z));
  }
  const Layout& layout = geometry.layout();
  VoxelVolume volume{counts.as<std::uint32_t>(), {spacing_mm, spacing_mm, spacing_mm}, {}, {}};
  std::map<std::pair<std::uint16_t, float>, std::uint32_t> codes;
  const auto add_kind = [&](Matter matter) {
    if (codes.try_emplace({matter.region, matter.density}, codes.size()).second)
      volume.palette.push_back({matter.region, matter.density});
  };
  add_kind(layout.surroundings);
  for (const Piece& piece : layout.pieces) std::ranges::for_each(piece.matter, add_kind);
  if (codes.size() > 1 << 16)
    throw InputError::at_key("", "The bodies hold more than 65536 kinds of matter. Hide some of them first.");

  volume.bytes.resize(element_count(volume.size) * (volume.wide() ? 2 : 1));
  const Vec3 corner = geometry.bounds().centre() - counts * (spacing_mm / 2);
  for (std::uint32_t z = 0; z < volume.size.z; ++z) {
    if (!proceed(static_cast<double>(z) / volume.size.z)) return std::nullopt;
    tbb::parallel_for(std::uint32_t{0}, volume.size.y, [&](std::uint32_t y) {
      for_each_index({0, y, z}, {volume.size.x, y + 1, z + 1}, [&](Index3 voxel) {
        const Matter matter = geometry.find(corner + (voxel.as<double>() + kHalf) * spacing_mm).matter;
        volume.set_code(flat_index(voxel, volume.size), codes.at({matter.region, matter.density}));
      });
    });
  }
  volume.count_voxels();
  return volume;
}

bool VolumePatch::is_possible(const VoxelVolume& from, const VoxelVolume& to) {
  return from.size == to.size && from.spacing_mm == to.spacing_mm && from.wide() == to.wide();
}

VolumePatch::VolumePatch(const VoxelVolume& from, const VoxelVolume& to) : palette_(to.palette) {
  for_each_index({}, (to.size + Index3{kBrickSide - 1, kBrickSide - 1, kBrickSide - 1}) / kBrickSide,
                 [&](Index3 brick) {
                   bool differs = false;
                   for_each_row(to, brick, [&](std::size_t offset, std::size_t count) {
                     differs = differs || std::memcmp(&from.bytes[offset], &to.bytes[offset], count) != 0;
                   });
                   if (!differs) return;
                   bricks_.push_back(brick);
                   for_each_row(to, brick, [&](std::size_t offset, std::size_t count) {
                     std::copy_n(&to.bytes[offset], count, std::back_inserter(bytes_));
                   });
                 });
}

VoxelVolume VolumePatch::applied_to(VoxelVolume volume) const {
  volume.palette = palette_;
  const std::uint8_t* next = bytes_.data();
  for (const Index3 brick : bricks_) {
    for_each_row(volume, brick, [&](std::size_t offset, std::size_t count) {
      std::copy_n(next, count, &volume.bytes[offset]);
      next += count;
    });
  }
  return volume;
}

}  // namespace skiagram
