#pragma once

#include <optional>

#include "engine/core/frame.hpp"
#include "engine/project/project.hpp"

// Where a scan puts the tube and the detector in each view, and how it drives the tube there.
namespace skiagram {

// Each frame has x across the image, y along the beam and z up the image.
struct Pose {
  Frame tube;                                     // at the focal spot
  Frame detector;                                 // before the panel's own offset and tilt
  std::optional<std::array<double, 2>> field_mm;  // at the detector, in place of the source's own
};

// A file's views. It gives either `motions` of the source's own pose, or `places`.
struct PoseList {
  struct Angles {
    double primary_deg;
    double secondary_deg;
    Vec3 shift_mm;
    // From the source, in place of the project's own.
    std::optional<double> isocentre_mm;
    std::optional<double> detector_mm;
    std::optional<double> reference_mm;
    std::optional<std::array<double, 2>> field_mm;
  };

  struct Event {
    std::string name;
    double air_kerma_mgy;
  };

  struct Place {
    Vec3 source;
    Vec3 detector;
    std::optional<std::array<Vec3, 2>> across_and_up;
  };

  std::vector<Angles> motions;
  std::vector<Place> places;
  std::vector<double> currents;  // empty if the file has none
  std::vector<double> kv;
  std::vector<double> copper_mm;  // beside the source's own filters
  std::vector<Event> events;

  std::size_t size() const { return motions.size() + places.size(); }
};

// The views to simulate, from `first` up to but not including `end`.
struct ViewRange {
  std::uint32_t first = 0;
  std::uint32_t end = 1;

  std::uint32_t count() const { return end - first; }
};

// How the scanner moves during one view's exposure, which is centred on its pose.
struct Blur {
  double turn_deg = 0;
  double feed_mm = 0;
  bool moves_detector = false;
};

// These need a list of poses to have been loaded; until then it counts as one view.
std::int64_t view_count(const Scan& scan);
ViewRange view_range(const Scan& scan);
std::uint32_t nearest_view(const Scan& scan, std::uint32_t view);
Pose pose_of(const Project& project, std::uint32_t view);

// The pose under [source], which a scan moves.
Pose own_pose(const Project& project);

// About the scan's axis.
Frame scan_turn(const Scan& scan, double degrees);

bool is_still_view(const Scan& scan, std::uint32_t view);
double turn_deg(const Scan& scan, std::uint32_t view);
Blur blur_of(const Scan& scan, std::uint32_t view);

// Of a scan that turns. A circle counts as one, however far it goes.
double rotations(const Scan& scan);

// Whether the detector keeps its place before the tube in every view.
bool is_rigid(const Scan& scan);

// The tube's charge in each view, in any unit. The scan's currents must not be in a file.
std::vector<double> view_charges(const Project& project);
double view_kv(const Project& project, std::uint32_t view);

// The list that the scan follows, if it has been loaded.
inline const PoseList* poses_of(const Scan& scan) {
  return scan.path == ScanPath::poses ? scan.poses.get() : nullptr;
}

// From the source to where an event's air kerma is stated: 150 mm short of the isocentre (IEC 60601-2-43),
// unless the list says otherwise.
double reference_distance_mm(const Project& project, std::uint32_t view);

// The poses that stand for a view. One that turns far during its exposure has one every 15 degrees.
std::vector<Pose> exposure_poses(const Project& project, std::uint32_t view);

// The source's lowest and highest place along the scan's axis.
std::pair<double, double> table_travel_mm(const Project& project);

}  // namespace skiagram
