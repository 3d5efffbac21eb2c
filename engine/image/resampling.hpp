#pragma once

#include <span>

#include "engine/image/image.hpp"

namespace skiagram {

// The same voxels in the same places, in the order that brings their axes nearest to those of `wanted`.
Image reoriented(Image image, const Frame& wanted);

// Slices that may be unevenly spaced, or shifted within their planes as by a gantry's tilt.
struct SliceStack {
  Image image;                // its frame gives the steps within a slice
  std::vector<Vec3> corners;  // of each slice's first pixel, in order along the normal

  static SliceStack of(Image image);

  // Even and unshifted, within a hundredth of a voxel.
  bool is_square() const;

  // The grid that is square to the slices and covers them all, with no values yet.
  Image square_grid() const;
};

enum class Interpolation : std::uint8_t { linear, nearest };

// The stack on its square grid, with `outside` where no slice reaches.
Image squared_up(SliceStack stack, Interpolation interpolation, double outside);

// The labels at the centres of another grid's voxels, and 0 outside. The result is of the type uint16.
Image labels_on_grid(const Image& labels, Index3 size, const Frame& to_world);

}  // namespace skiagram
