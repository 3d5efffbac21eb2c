#pragma once

#include <cstdint>
#include <vector>

#include "engine/geometry/layout.hpp"

namespace skiagram {

// The highest density at which each material occurs in some part of the scene, ordered by material.
class DensityBounds {
 public:
  struct Entry {
    std::uint16_t material;
    float density;

    auto operator<=>(const Entry&) const = default;
  };

  void include(Entry entry);
  void clear() { entries_.clear(); }
  const std::vector<Entry>& entries() const { return entries_; }
  auto operator<=>(const DensityBounds&) const = default;

 private:
  std::vector<Entry> entries_;
};

// A coarse grid over all pieces that says what each cell may hold.
struct CellGrid {
  static constexpr std::uint32_t kLongestSide = 255;
  // A cell answers for this much of its neighbours too, so that rounding at a face cannot matter.
  static constexpr double kOverlap = 1.0 / 256;

  // A cell's candidates are listed from the topmost piece down. The list ends with one that fills the
  // cell, or with kNoPiece.
  static constexpr std::uint32_t kFills = 0x80000000U;
  static constexpr std::uint32_t kNoPiece = 0xFFFFFFFFU;

  explicit CellGrid(const Layout& layout);

  Vec3 cell_mm() const { return bounds.size() / size.as<double>(); }

  Bounds bounds;
  Index3 size;
  std::vector<std::uint32_t> first_candidate;  // by cell
  std::vector<std::uint32_t> candidates;
  std::vector<std::uint32_t> content_of;  // by cell, into `contents`
  std::vector<DensityBounds> contents;
};

}  // namespace skiagram
