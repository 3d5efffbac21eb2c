#include "engine/analysis/masses.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>

#include "engine/core/random.hpp"
#include "engine/photon/dose_readout.hpp"

namespace skiagram {
namespace {

using MassByRegion = std::map<std::uint16_t, double>;

// Samples until enough points show, so that a thin shell is weighed as well as a solid block.
double visible_fraction(const Geometry& geometry, std::uint32_t number) {
  const std::vector<Piece>& pieces = geometry.layout().pieces;
  const Piece& piece = pieces[number];
  const std::size_t enough = std::max<std::size_t>(2048, (1 << 20) / pieces.size());
  std::size_t inside = 0;
  std::size_t visible = 0;
  for (std::uint32_t i = 0; visible < enough && inside < 32 * enough && i < 1U << 26; ++i) {
    const Vec3 point = quasi_random_point(i).as<double>() * 2 - Vec3{1, 1, 1};
    if (!piece.holds(point)) continue;
    ++inside;
    // At the surface, rounding may find a piece below this one.
    const std::uint32_t found = geometry.find(piece.to_world.point(point)).piece;
    visible += found <= number || found == CellGrid::kNoPiece ? 1 : 0;
  }
  return static_cast<double>(visible) / static_cast<double>(std::max<std::size_t>(inside, 1));
}

// The voxels' worth, by code, that later pieces hide.
std::vector<double> hidden_voxels(const Geometry& geometry, std::uint32_t number) {
  const std::vector<Piece>& pieces = geometry.layout().pieces;
  const VoxelVolume& volume = *pieces[number].volume;
  const Frame to_world = pieces[number].voxels_to_world();
  Bounds covered;
  for (std::size_t later = number + 1; later < pieces.size(); ++later)
    covered.include(pieces[later].bounds().mapped(to_world.inverse()));
  for (int axis = 0; axis < 3; ++axis) {
    covered.low[axis] = std::max(covered.low[axis], 0.0);
    covered.high[axis] = std::clamp<double>(covered.high[axis], covered.low[axis],
                                            std::max<double>(covered.low[axis], volume.size[axis]));
  }
  constexpr std::uint32_t kSamples = 1 << 22;
  std::vector<double> hidden(volume.palette.size());
  for (std::uint32_t i = 0; i < kSamples; ++i) {
    const Vec3 point = covered.low + quasi_random_point(i).as<double>() * covered.size();
    const std::uint32_t found = geometry.find(to_world.point(point)).piece;
    if (found <= number || found == CellGrid::kNoPiece) continue;
    hidden[volume.codes()[flat_index(clamped_indices(point.as<float>(), volume.size), volume.size)]] +=
        product(covered.size()) / kSamples;
  }
  return hidden;
}

MassByRegion piece_masses(const Geometry& geometry, std::uint32_t number) {
  const Piece& piece = geometry.layout().pieces[number];
  const bool overlapped = is_overlapped(geometry.layout().pieces, number);
  const double cm3 = piece.volume_mm3() / units::kMm3PerCm3;
  if (!piece.volume) {
    return {{piece.matter[0].region,
             cm3 * piece.matter[0].density * (overlapped ? visible_fraction(geometry, number) : 1)}};
  }
  const std::vector<double> hidden =
      overlapped ? hidden_voxels(geometry, number) : std::vector<double>(piece.matter.size());
  const double voxel_cm3 = cm3 / static_cast<double>(element_count(piece.volume->size));
  MassByRegion masses;
  for (std::size_t code = 0; code < piece.matter.size(); ++code) {
    const double visible =
        std::max(static_cast<double>(piece.volume->palette[code].voxels) - hidden[code], 0.0);
    masses[piece.matter[code].region] += visible * voxel_cm3 * piece.matter[code].density;
  }
  return masses;
}

DensitySampler sampler_of(const Geometry& geometry, const Geometry::View& view, const DoseGrid& grid) {
  return {view, FrameF::from(geometry.tracking_to_world().inverse() * grid.to_world())};
}

}  // namespace

bool is_overlapped(const std::vector<Piece>& pieces, std::size_t number) {
  const Bounds bounds = pieces[number].bounds();
  return std::any_of(pieces.begin() + static_cast<std::ptrdiff_t>(number) + 1, pieces.end(),
                     [&](const Piece& later) { return later.bounds().overlaps(bounds); });
}

std::vector<double> region_masses(const Geometry& geometry, std::size_t regions) {
  std::vector<MassByRegion> by_piece(geometry.layout().pieces.size());
  tbb::parallel_for(std::size_t{0}, by_piece.size(), [&](std::size_t i) {
    by_piece[i] = piece_masses(geometry, static_cast<std::uint32_t>(i));
  });
  std::vector<double> masses(regions);
  for (const MassByRegion& piece : by_piece) {
    for (const auto& [region, grams] : piece) masses[region] += grams;
  }
  masses[Matter::kSurroundings] = 0;
  return masses;
}

VoxelScales::VoxelScales(const Geometry& geometry, const DoseGrid& grid)
    : geometry_(&geometry), grid_(grid), sampler_(sampler_of(geometry, geometry.host_view(), grid)) {
  const std::vector<Piece>& pieces = geometry.layout().pieces;
  for (const Piece& piece : pieces) {
    if (owner_ != nullptr) covered_.include(piece.bounds().mapped(grid.to_world().inverse()));
    if (owner_ == nullptr && piece.volume &&
        piece.voxels_to_world() * Frame::scaling(grid.joined.as<double>()) == grid.lattice_to_world)
      owner_ = &piece;
  }
}

double VoxelScales::density_of(Index3 voxel) const {
  if (owner_ != nullptr) {
    const VoxelVolume& volume = *owner_->volume;
    const Index3 first = (grid_.first + voxel) * grid_.joined;
    const bool is_own = within(first + grid_.joined - Index3{1, 1, 1}, volume.size) ||
                        owner_ == geometry_->layout().pieces.data();
    if (is_own && !covered_.overlaps({voxel.as<double>(), voxel.as<double>() + Vec3{1, 1, 1}})) {
      double sum = 0;
      for_each_index(first, first + grid_.joined, [&, codes = volume.codes()](Index3 part) {
        const Matter matter =
            within(part, volume.size) ? owner_->matter[codes[flat_index(part, volume.size)]] : Matter{};
        sum += matter.region == Matter::kSurroundings ? 0 : matter.density;
      });
      return sum / static_cast<double>(element_count(grid_.joined));
    }
  }
  return sampler_.density_of(voxel);
}

std::vector<float> voxel_masses(const Geometry& geometry, const DoseGrid& grid, std::uint32_t binning) {
  const VoxelScales scales(geometry, grid);
  const Index3 size = binned(grid.size, binning);
  const double voxel_cm3 = grid.voxel_cm3();
  std::vector<float> masses(element_count(size));
  tbb::parallel_for(std::size_t{0}, masses.size(), [&](std::size_t block) {
    const Index3 first = grid_index(block, size) * binning;
    double densities = 0;
    for_each_index(first, first + Index3{binning, binning, binning}, [&](Index3 voxel) {
      if (within(voxel, grid.size)) densities += scales.density_of(voxel);
    });
    masses[block] = static_cast<float>(densities * voxel_cm3);
  });
  return masses;
}

std::vector<float> voxel_masses(const Geometry& geometry, const DoseGrid& grid, const Device& device,
                                const Geometry::View& on_device) {
  if (!device.is_cuda() || VoxelScales(geometry, grid).is_of_a_volume()) return voxel_masses(geometry, grid);
  const Buffer<float> masses(device, element_count(grid.size));
  for_each(device, masses.size(),
           WeighVoxels{sampler_of(geometry, on_device, grid), grid.size, grid.voxel_cm3(), masses.data()});
  return masses.download();
}

}  // namespace skiagram
