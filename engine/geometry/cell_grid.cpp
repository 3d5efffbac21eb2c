#include "engine/geometry/cell_grid.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

namespace skiagram {
namespace {

constexpr double kWantedCells = 1 << 18;

// Cubes as far as the sides' limits allow.
Index3 cell_counts(Vec3 extent) {
  Index3 counts;
  for (double side = std::max({extent.x, extent.y, extent.z}) / CellGrid::kLongestSide;; side *= 1.05) {
    for (int axis = 0; axis < 3; ++axis) {
      counts[axis] = static_cast<std::uint32_t>(std::max(1.0, std::round(extent[axis] / side)));
    }
    if (static_cast<double>(element_count(counts)) <= kWantedCells) return counts;
  }
}

struct IndexRange {
  Index3 first;
  Index3 end;
};

// The elements of a grid that a box, in that grid's coordinates, touches.
IndexRange touched(const Bounds& box, Index3 size) {
  IndexRange range;
  for (int axis = 0; axis < 3; ++axis) {
    const double last = size[axis] - 1.0;
    range.first[axis] = static_cast<std::uint32_t>(std::clamp(box.low[axis], 0.0, last));
    range.end[axis] = static_cast<std::uint32_t>(std::clamp(box.high[axis], 0.0, last)) + 1;
  }
  return range;
}

Bounds with_overlap(const Bounds& box) {
  const Vec3 overlap{CellGrid::kOverlap, CellGrid::kOverlap, CellGrid::kOverlap};
  return {box.low - overlap, box.high + overlap};
}

struct CellReport {
  std::vector<std::uint32_t> candidates;
  DensityBounds content;

  bool filled() const { return !candidates.empty() && candidates.back() >= CellGrid::kFills; }
};

// One piece as seen from the grid, in whose coordinates a cell is a unit cube.
class PieceInGrid {
 public:
  PieceInGrid(const Piece& piece, const Frame& grid_to_world, Index3 cells)
      : piece_(&piece),
        to_shape_(piece.to_world.inverse() * grid_to_world),
        to_voxels_(piece.volume ? piece.voxels_to_world().inverse() * grid_to_world : Frame{}),
        cells_(touched(with_overlap(piece.bounds().mapped(grid_to_world.inverse())), cells)),
        grid_{{}, cells.as<double>()} {}

  const IndexRange& cells() const { return cells_; }

  void report(std::uint32_t number, Index3 cell, CellReport& report) const {
    const Bounds box = with_overlap({cell.as<double>(), cell.as<double>() + Vec3{1, 1, 1}});
    const Bounds local = box.mapped(to_shape_);
    Vec3 nearest;
    for (int axis = 0; axis < 3; ++axis) nearest[axis] = std::clamp(0.0, local.low[axis], local.high[axis]);
    if (!contains(piece_->shape, nearest)) return;
    report.candidates.push_back(fills(box) ? number | CellGrid::kFills : number);
    if (piece_->volume) {
      include_voxels(touched(box.mapped(to_voxels_), piece_->volume->size), report.content);
    } else {
      report.content.include({piece_->matter[0].material, piece_->matter[0].density});
    }
  }

 private:
  // Every shape is convex, so the corners decide. Nothing is ever looked up beyond the grid.
  bool fills(const Bounds& box) const {
    for (int number = 0; number < 8; ++number) {
      Vec3 corner = box.corner(number);
      for (int axis = 0; axis < 3; ++axis)
        corner[axis] = std::clamp(corner[axis], 1e-6, grid_.high[axis] - 1e-6);
      if (!contains(piece_->shape, to_shape_.point(corner))) return false;
    }
    return true;
  }

  void include_voxels(const IndexRange& voxels, DensityBounds& content) const {
    const VoxelCodes codes = piece_->volume->codes();
    const Index3 size = piece_->volume->size;
    std::uint32_t last_code = UINT32_MAX;
    Matter covered;
    for_each_index(voxels.first, voxels.end, [&](Index3 voxel) {
      const std::uint32_t code = codes[flat_index(voxel, size)];
      if (code == last_code) return;
      last_code = code;
      const Matter matter = piece_->matter[code];
      if (matter.material == covered.material && matter.density <= covered.density) return;
      covered = matter;
      content.include({matter.material, matter.density});
    });
  }

  const Piece* piece_;
  Frame to_shape_;
  Frame to_voxels_;
  IndexRange cells_;
  Bounds grid_;
};

std::vector<CellReport> survey(const Layout& layout, const Frame& grid_to_world, Index3 size) {
  std::vector<PieceInGrid> pieces;
  pieces.reserve(layout.pieces.size());
  for (const Piece& piece : layout.pieces) pieces.emplace_back(piece, grid_to_world, size);

  std::vector<CellReport> reports(element_count(size));
  tbb::parallel_for(std::uint32_t{0}, size.z, [&](std::uint32_t z) {
    for (auto number = static_cast<std::uint32_t>(pieces.size()); number-- > 0;) {
      const auto [first, end] = pieces[number].cells();
      if (z < first.z || z >= end.z) continue;
      for_each_index({first.x, first.y, z}, {end.x, end.y, z + 1}, [&](Index3 cell) {
        CellReport& report = reports[flat_index(cell, size)];
        if (!report.filled()) pieces[number].report(number, cell, report);
      });
    }
    for_each_index({0, 0, z}, {size.x, size.y, z + 1}, [&](Index3 cell) {
      CellReport& report = reports[flat_index(cell, size)];
      if (report.filled()) return;
      report.candidates.push_back(CellGrid::kNoPiece);
      report.content.include({layout.surroundings.material, layout.surroundings.density});
    });
  });
  return reports;
}

}  // namespace

void DensityBounds::include(Entry entry) {
  if (entry.density <= 0) return;
  // Rounded up by at most 1.6 %, so that the cells of a noisy CT share few distinct bounds.
  constexpr std::uint32_t kDropped = (1U << 17) - 1;
  entry.density = std::bit_cast<float>((std::bit_cast<std::uint32_t>(entry.density) + kDropped) & ~kDropped);
  const auto place = std::ranges::lower_bound(entries_, entry.material, {}, &Entry::material);
  if (place != entries_.end() && place->material == entry.material) {
    place->density = std::max(place->density, entry.density);
  } else {
    entries_.insert(place, entry);
  }
}

CellGrid::CellGrid(const Layout& layout) {
  for (const Piece& piece : layout.pieces) bounds.include(piece.bounds());
  size = bounds.empty() ? Index3{1, 1, 1} : cell_counts(bounds.size());
  if (bounds.empty()) bounds = Bounds::around({}, {1, 1, 1});

  const std::vector<CellReport> reports =
      survey(layout, Frame::translation(bounds.low) * Frame::scaling(cell_mm()), size);
  std::map<std::vector<std::uint32_t>, std::uint32_t> known_lists;
  std::map<DensityBounds, std::uint32_t> known_contents;
  const CellReport* last = nullptr;
  for (const CellReport& report : reports) {
    if (last != nullptr && report.candidates == last->candidates) {
      first_candidate.push_back(first_candidate.back());
    } else {
      const auto [list, is_new] = known_lists.try_emplace(report.candidates, candidates.size());
      if (is_new) std::ranges::copy(report.candidates, std::back_inserter(candidates));
      first_candidate.push_back(list->second);
    }
    if (last != nullptr && report.content == last->content) {
      content_of.push_back(content_of.back());
    } else {
      const auto [content, is_new] = known_contents.try_emplace(report.content, contents.size());
      if (is_new) contents.push_back(report.content);
      content_of.push_back(content->second);
    }
    last = &report;
  }
}

}  // namespace skiagram
