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

// Numbers values in the order in which they first come.
template <class Value>
class Numbering {
 public:
  std::uint32_t number_of(const Value& value) {
    if (!values_.empty() && values_[last_] == value) return last_;
    const auto [entry, is_new] = numbers_.try_emplace(value, values_.size());
    if (is_new) values_.push_back(value);
    return last_ = entry->second;
  }

  const std::vector<Value>& values() const { return values_; }

 private:
  std::map<Value, std::uint32_t> numbers_;
  std::vector<Value> values_;
  std::uint32_t last_ = 0;
};

// One layer of cells, which can be surveyed beside the others.
struct Layer {
  Numbering<std::vector<std::uint32_t>> lists;
  Numbering<DensityBounds> contents;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> numbers;  // of each cell's list and content

  void survey(const std::vector<PieceInGrid>& pieces, Matter surroundings, Index3 size, std::uint32_t z) {
    std::vector<CellReport> reports(std::size_t{size.x} * size.y);
    for (auto number = static_cast<std::uint32_t>(pieces.size()); number-- > 0;) {
      const auto [first, end] = pieces[number].cells();
      if (z < first.z || z >= end.z) continue;
      for_each_index({first.x, first.y, z}, {end.x, end.y, z + 1}, [&](Index3 cell) {
        CellReport& report = reports[cell.y * size.x + cell.x];
        if (!report.filled()) pieces[number].report(number, cell, report);
      });
    }
    for (CellReport& report : reports) {
      if (!report.filled()) {
        report.candidates.push_back(CellGrid::kNoPiece);
        report.content.include({surroundings.material, surroundings.density});
      }
      numbers.emplace_back(lists.number_of(report.candidates), contents.number_of(report.content));
    }
  }
};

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

  std::vector<PieceInGrid> pieces;
  pieces.reserve(layout.pieces.size());
  for (const Piece& piece : layout.pieces)
    pieces.emplace_back(piece, Frame::translation(bounds.low) * Frame::scaling(cell_mm()), size);
  std::vector<Layer> layers(size.z);
  tbb::parallel_for(std::uint32_t{0}, size.z,
                    [&](std::uint32_t z) { layers[z].survey(pieces, layout.surroundings, size, z); });

  std::map<std::vector<std::uint32_t>, std::uint32_t> starts_of_lists;
  Numbering<DensityBounds> all_contents;
  for (const Layer& layer : layers) {
    std::vector<std::uint32_t> starts;
    for (const std::vector<std::uint32_t>& list : layer.lists.values()) {
      const auto [entry, is_new] = starts_of_lists.try_emplace(list, candidates.size());
      if (is_new) candidates.insert(candidates.end(), list.begin(), list.end());
      starts.push_back(entry->second);
    }
    std::vector<std::uint32_t> numbers;
    for (const DensityBounds& content : layer.contents.values())
      numbers.push_back(all_contents.number_of(content));
    for (const auto& [list, content] : layer.numbers) {
      first_candidate.push_back(starts[list]);
      content_of.push_back(numbers[content]);
    }
  }
  contents = all_contents.values();
}

}  // namespace skiagram
