#pragma once

#include <array>
#include <cstdint>

#include "engine/core/frame.hpp"
#include "engine/project/project.hpp"

namespace skiagram {

// Where the source and the detector are for one view, in world coordinates.
struct ViewGeometry {
  Vec3 source;
  Vec3 detector_centre;
  Vec3 column_step;  // from one pixel to the next in a row
  Vec3 row_step;
  std::uint32_t columns = 0;
  std::uint32_t rows = 0;
  double half_width_rad = 0;  // of the field
  double half_height_rad = 0;

  bool operator==(const ViewGeometry&) const = default;

  Vec3 forward() const { return normalized(detector_centre - source); }
  Vec3 across() const { return normalized(column_step); }
  Vec3 up() const { return normalized(row_step); }
  double distance_mm() const { return length(detector_centre - source); }
  double pixel_area_mm2() const { return length(column_step) * length(row_step); }
  std::uint64_t pixels() const { return std::uint64_t{columns} * rows; }

  // With u and v from -1 to 1 between the edges.
  Vec3 detector_point(double u, double v) const {
    return detector_centre + column_step * (u * columns / 2) + row_step * (v * rows / 2);
  }

  // The same for the field, in the detector's plane. A field of 170 degrees or more counts as 170.
  Vec3 field_point(double u, double v) const;
};

// The views to simulate, from `first` up to but not including `end`.
struct ViewRange {
  std::uint32_t first = 0;
  std::uint32_t end = 1;

  std::uint32_t count() const { return end - first; }
};

// From the first view to this one.
Frame scan_motion(const Scan& scan, std::uint32_t view);

ViewRange view_range(const Scan& scan);
ViewGeometry view_geometry(const Project& project, std::uint32_t view);

}  // namespace skiagram
