#include "engine/geometry/cell_grid.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>
#include <span>
#include <utility>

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

// Visits each code in a box of voxels at least once. It reads eight bytes of a row at a time, and passes over
// those that repeat the row before, as most do.
template <class Visit>
void for_each_code(const VoxelVolume& volume, const IndexRange& box, Visit visit) {
  static_assert(std::endian::native == std::endian::little);
  const std::uint32_t width = volume.wide() ? 2 : 1;
  const std::uint32_t code_mask = (1U << (8 * width)) - 1;
  const std::size_t row_bytes = std::size_t{volume.size.x} * width;
  const auto word_at = [all = std::span(volume.bytes)](std::size_t offset) {
    std::uint64_t word = 0;
    // A cell reads too many rows at once for the processor to foresee the next cell's.
    constexpr std::size_t kAhead = 64;
    if (offset + kAhead < all.size()) [[likely]] {
      __builtin_prefetch(&all[offset + kAhead]);
      std::memcpy(&word, &all[offset], sizeof word);
    } else {
      std::memcpy(&word, &all[offset], std::min(sizeof word, all.size() - offset));
    }
    return word;
  };
  for (std::uint32_t x = box.first.x; x < box.end.x; x += 8 / width) {
    const std::uint32_t bits = 8 * std::min((box.end.x - x) * width, 8U);
    const std::uint64_t in_box = UINT64_MAX >> (64 - bits);
    std::uint64_t last = ~word_at(flat_index({x, box.first.y, box.first.z}, volume.size) * width);
    for (std::uint32_t z = box.first.z; z < box.end.z; ++z) {
      std::size_t offset = flat_index({x, box.first.y, z}, volume.size) * width;
      for (std::uint32_t y = box.first.y; y < box.end.y; ++y, offset += row_bytes) {
        const std::uint64_t word = word_at(offset);
        for (std::uint64_t changed = (word ^ std::exchange(last, word)) & in_box; changed != 0;) {
          const std::uint32_t shift = std::countr_zero(changed) & ~(8 * width - 1);
          visit(static_cast<std::uint32_t>(word >> shift) & code_mask);
          changed &= ~(std::uint64_t{code_mask} << shift);
        }
      }
    }
  }
}

struct CellReport {
  std::vector<std::uint32_t> candidates;
  DensityBounds content;

  bool filled() const { return !candidates.empty() && candidates.back() >= CellGrid::kFills; }
};

// The cells of a grid in other coordinates, where each is held by a box of the same size.
class MappedCells {
 public:
  explicit MappedCells(const Frame& frame)
      : frame_(frame), half_size_(with_overlap({{}, {1, 1, 1}}).mapped(frame).size() / 2) {}

  const Frame& frame() const { return frame_; }
  Bounds box_of(Index3 cell) const {
    return Bounds::around(frame_.point(cell.as<double>() + Vec3{0.5, 0.5, 0.5}), half_size_);
  }

 private:
  Frame frame_;
  Vec3 half_size_;
};

// One piece as seen from the grid, in whose coordinates a cell is a unit cube.
class PieceInGrid {
 public:
  PieceInGrid(const Piece& piece, const Frame& grid_to_world, Index3 cells)
      : piece_(&piece),
        in_shape_(piece.to_world.inverse() * grid_to_world),
        in_voxels_(piece.volume ? piece.voxels_to_world().inverse() * grid_to_world : Frame{}),
        cells_(touched(with_overlap(piece.bounds().mapped(grid_to_world.inverse())), cells)),
        grid_{{}, cells.as<double>()} {}

  const IndexRange& cells() const { return cells_; }

  void report(std::uint32_t number, Index3 cell, CellReport& report) const {
    const Bounds local = in_shape_.box_of(cell);
    Vec3 nearest;
    Vec3 farthest;
    for (int axis = 0; axis < 3; ++axis) {
      nearest[axis] = std::clamp(0.0, local.low[axis], local.high[axis]);
      farthest[axis] = std::max(-local.low[axis], local.high[axis]);
    }
    if (!contains(piece_->shape, nearest)) return;
    const bool is_full =
        piece_->mesh ? !piece_->mesh->may_cut(local) : contains(piece_->shape, farthest) || fills(cell);
    if (piece_->mesh && is_full && !piece_->holds(local.centre())) return;
    report.candidates.push_back(is_full ? number | CellGrid::kFills : number);
    if (piece_->volume) {
      include_voxels(touched(in_voxels_.box_of(cell), piece_->volume->size), report.content);
    } else {
      report.content.include({piece_->matter[0].material, piece_->matter[0].density});
    }
  }

 private:
  // Every shape is convex, so the corners decide. Nothing is ever looked up beyond the grid.
  bool fills(Index3 cell) const {
    const Bounds box = with_overlap({cell.as<double>(), cell.as<double>() + Vec3{1, 1, 1}});
    for (int number = 0; number < 8; ++number) {
      Vec3 corner = box.corner(number);
      for (int axis = 0; axis < 3; ++axis)
        corner[axis] = std::clamp(corner[axis], 1e-6, grid_.high[axis] - 1e-6);
      if (!contains(piece_->shape, in_shape_.frame().point(corner))) return false;
    }
    return true;
  }

  void include_voxels(const IndexRange& voxels, DensityBounds& content) const {
    // The highest density included so far, for as many materials as one cell is likely to hold.
    std::array<DensityBounds::Entry, 8> covered{};
    for_each_code(*piece_->volume, voxels, [&](std::uint32_t code) {
      const Matter matter = piece_->matter[code];
      DensityBounds::Entry& known = covered[matter.material % covered.size()];
      if (matter.material == known.material && matter.density <= known.density) return;
      known = {matter.material, matter.density};
      content.include(known);
    });
  }

  const Piece* piece_;
  MappedCells in_shape_;
  MappedCells in_voxels_;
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
    std::vector<std::uint32_t> from_the_top;
    for (auto number = static_cast<std::uint32_t>(pieces.size()); number-- > 0;) {
      const auto [first, end] = pieces[number].cells();
      if (z >= first.z && z < end.z) from_the_top.push_back(number);
    }
    numbers.reserve(std::size_t{size.x} * size.y);
    // One row's reports serve all rows, since allocating would take longer than the survey.
    std::vector<CellReport> reports(size.x);
    for (std::uint32_t y = 0; y < size.y; ++y) {
      for (const std::uint32_t number : from_the_top) {
        const auto [first, end] = pieces[number].cells();
        if (y < first.y || y >= end.y) continue;
        for (std::uint32_t x = first.x; x < end.x; ++x) {
          if (!reports[x].filled()) pieces[number].report(number, {x, y, z}, reports[x]);
        }
      }
      for (CellReport& report : reports) take(report, surroundings);
    }
  }

  // Leaves the report empty.
  void take(CellReport& report, Matter surroundings) {
    if (!report.filled()) {
      report.candidates.push_back(CellGrid::kNoPiece);
      report.content.include({surroundings.material, surroundings.density});
    }
    numbers.emplace_back(lists.number_of(report.candidates), contents.number_of(report.content));
    report.candidates.clear();
    report.content.clear();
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
  first_candidate.reserve(element_count(size));
  content_of.reserve(element_count(size));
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
