#pragma once

#include "engine/photon/source/beam.hpp"
#include "engine/project/scan_plan.hpp"

namespace skiagram {

// Where the source, the field and the detector are for one view, in world coordinates.
struct ViewGeometry {
  Frame tube;
  Surface<double> panel{};
  std::array<double, 2> panel_offset_mm{};  // from the place that the grid is centred on
  double distance_mm = 0;                   // from the source to that place
  std::uint32_t columns = 0;
  std::uint32_t rows = 0;

  Aperture aperture = Aperture::centred;
  Surface<double> window{};     // what the aperture `detector` is cut to
  Slopes<double> field_across;  // huge for a field of 180 degrees or more
  Slopes<double> field_up;
  double half_width_rad = 0;  // of a centred field

  bool operator==(const ViewGeometry&) const = default;

  Vec3 source() const { return tube.origin; }
  Vec3 across() const { return tube.x; }
  Vec3 forward() const { return tube.y; }
  Vec3 up() const { return tube.z; }

  double column_mm() const { return 2 * panel.half_width / columns; }
  double row_mm() const { return 2 * panel.half_height / rows; }
  double pixel_area_mm2() const { return column_mm() * row_mm(); }
  std::uint64_t pixels() const { return std::uint64_t{columns} * rows; }

  // With u and v from -1 to 1 between the edges.
  Vec3 detector_point(double u, double v) const {
    return panel.point(u * panel.half_width, v * panel.half_height);
  }

  // The same for the rectangle round the field, at the detector's distance. A field of 170 degrees or more
  // counts as 170.
  Vec3 field_point(double u, double v) const;

  // Closed loops.
  std::vector<Vec3> detector_outline() const;
  std::vector<Vec3> field_outline() const;

  // Whether the field, from the middle of the focal spot, covers a point in front of the tube.
  bool lights(Vec3 point) const;

  Collimator collimator() const;
};

ViewGeometry view_geometry(const Project& project, const Pose& pose);

inline ViewGeometry view_geometry(const Project& project, std::uint32_t view) {
  return view_geometry(project, pose_of(project, view));
}

}  // namespace skiagram
