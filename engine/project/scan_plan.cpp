#include "engine/project/scan_plan.hpp"

#include <algorithm>
#include <numeric>

#include "engine/core/curve.hpp"

namespace skiagram {
namespace {

std::uint32_t still_views(const Scan& scan) {
  return scan.is_regular() && scan.still_view_share > 0 ? 1 : 0;
}

double step_deg(const Scan& scan) {
  const auto views = static_cast<double>(scan.views);
  if (scan.path == ScanPath::tomosynthesis) return scan.views > 1 ? scan.span_deg / (views - 1) : 0;
  return scan.step_deg != 0 ? scan.step_deg : 360 / views;
}

double advance_mm(const Scan& scan, std::uint32_t view) {
  if (is_still_view(scan, view)) return 0;
  const std::int64_t moving = view - still_views(scan);
  const std::int64_t station = moving / scan.views;
  if (scan.path == ScanPath::step_and_shoot) return scan.station_mm * static_cast<double>(station);
  return scan.path == ScanPath::helix ? scan.feed_mm * static_cast<double>(moving) : 0;
}

double table_position_mm(const Project& project, std::uint32_t view) {
  return dot(to_vec3(project.source.position_mm), normalized(to_vec3(project.scan.axis))) +
         advance_mm(project.scan, view);
}

Frame about(Vec3 centre, const Frame& turn) {
  return Frame::translation(centre) * turn * Frame::translation(-centre);
}

Frame looking(Vec3 from, Vec3 forward, Vec3 roughly_across) {
  const Vec3 across = normalized(roughly_across - forward * dot(roughly_across, forward));
  return {across, forward, cross(across, forward), from};
}

Frame level_frame(Vec3 from, Vec3 forward, double roll_deg) {
  const bool vertical = std::hypot(forward.x, forward.y) < 1e-4;
  return looking(from, forward, vertical ? Vec3{1, 0, 0} : cross(forward, {0, 0, 1})) *
         Frame::rotation({0, roll_deg, 0});
}

Pose moved(const Pose& pose, const Frame& motion) {
  return {motion * pose.tube, motion * pose.detector, pose.field_mm};
}

double isocentre_distance_mm(const Project& project) {
  return own_pose(project).tube.inverse().point(to_vec3(project.scan.isocenter_mm)).y;
}

Pose c_arm_pose(const Project& project, const PoseList::Angles& angles) {
  const Frame turn = Frame::rotation({-angles.secondary_deg, 0, angles.primary_deg});
  Pose pose = own_pose(project);
  if (angles.isocentre_mm)
    pose.tube = pose.tube * Frame::translation({0, isocentre_distance_mm(project) - *angles.isocentre_mm, 0});
  pose.detector =
      pose.tube * Frame::translation({0, angles.detector_mm.value_or(project.detector.distance_mm), 0});
  pose.field_mm = angles.field_mm;
  return moved(pose, Frame::translation(angles.shift_mm) * about(to_vec3(project.scan.isocenter_mm), turn));
}

Pose placed_pose(const Project& project, const PoseList::Place& place) {
  const Vec3 forward = normalized(place.detector - place.source);
  if (!place.across_and_up) {
    const Frame tube = level_frame(place.source, forward, project.source.roll_deg);
    return {tube, Frame::translation(place.detector - place.source) * tube};
  }
  const auto [across, up] = *place.across_and_up;
  // Files differ in handedness, and the panel always faces the source.
  const Vec3 normal = normalized(cross(up, across));
  const Vec3 away = dot(normal, forward) < 0 ? -normal : normal;
  return {looking(place.source, forward, across), {normalized(across), away, normalized(up), place.detector}};
}

// The tube turns as on an arc, but stays in its own plane; so does a detector that follows it.
Pose line_pose(const Pose& own, const Pose& on_arc, bool detector_moves) {
  const auto in_plane_of = [&](const Frame& frame) {
    const Frame& ray = on_arc.tube;
    return ray.origin + ray.y * (dot(frame.origin - ray.origin, frame.y) / dot(ray.y, frame.y));
  };
  Pose pose{on_arc.tube, own.detector};
  pose.tube.origin = in_plane_of(own.tube);
  if (detector_moves) pose.detector.origin = in_plane_of(own.detector);
  return pose;
}

double periodic(const Curve& by_angle, double degrees) {
  const double first = by_angle.x.front();
  const double within = first + std::fmod(std::fmod(degrees - first, 360) + 360, 360);
  if (within <= by_angle.x.back()) return by_angle(within);
  return Curve{{by_angle.x.back(), first + 360}, {by_angle.y.back(), by_angle.y.front()}}(within);
}

}  // namespace

std::int64_t view_count(const Scan& scan) {
  if (scan.path == ScanPath::c_arm) return std::ssize(scan.primary_deg);
  if (scan.path == ScanPath::poses && scan.poses) return static_cast<std::int64_t>(scan.poses->size());
  if (!scan.is_regular()) return 1;
  return scan.views * (scan.path == ScanPath::step_and_shoot ? scan.stations : 1) + still_views(scan);
}

ViewRange view_range(const Scan& scan) {
  if (scan.path == ScanPath::single || (scan.path == ScanPath::poses && !scan.poses)) return {};
  const std::int64_t end = scan.last_view < 0 ? view_count(scan) : scan.last_view + 1;
  return {static_cast<std::uint32_t>(scan.first_view), static_cast<std::uint32_t>(end)};
}

std::uint32_t nearest_view(const Scan& scan, std::uint32_t view) {
  const ViewRange range = view_range(scan);
  return std::max(std::min(view, range.end - 1), range.first);
}

Pose own_pose(const Project& project) {
  const Source& source = project.source;
  const Frame tube =
      level_frame(to_vec3(source.position_mm), normalized(to_vec3(source.direction)), source.roll_deg);
  return {tube, tube * Frame::translation({0, project.detector.distance_mm, 0})};
}

Pose pose_of(const Project& project, std::uint32_t view) {
  const Scan& scan = project.scan;
  if (scan.path == ScanPath::c_arm) {
    return c_arm_pose(
        project, {scan.primary_deg.at(view), scan.secondary_deg.at(view % scan.secondary_deg.size()), {}});
  }
  if (scan.path == ScanPath::poses && scan.poses) {
    return scan.poses->places.empty() ? c_arm_pose(project, scan.poses->motions.at(view))
                                      : placed_pose(project, scan.poses->places.at(view));
  }
  const Pose own = own_pose(project);
  if (!scan.is_regular()) return own;

  const Vec3 axis = normalized(to_vec3(scan.axis));
  const Pose turned =
      moved(own, Frame::translation(axis * advance_mm(scan, view)) * scan_turn(scan, turn_deg(scan, view)));
  if (scan.path == ScanPath::tomosynthesis && scan.sweep == Sweep::line)
    return line_pose(own, turned, scan.detector_moves);
  return {turned.tube, scan.detector_moves ? turned.detector : own.detector};
}

Frame scan_turn(const Scan& scan, double degrees) {
  return about(to_vec3(scan.isocenter_mm), Frame::rotation(normalized(to_vec3(scan.axis)), degrees));
}

bool is_still_view(const Scan& scan, std::uint32_t view) {
  return view < still_views(scan);
}

double turn_deg(const Scan& scan, std::uint32_t view) {
  if (!scan.is_regular() || is_still_view(scan, view)) return 0;
  const double steps = static_cast<double>((view - still_views(scan)) % scan.views);
  if (scan.turns()) return scan.start_deg + steps * step_deg(scan);
  return (steps - static_cast<double>(scan.views - 1) / 2) * step_deg(scan);
}

Blur blur_of(const Scan& scan, std::uint32_t view) {
  if (scan.path == ScanPath::c_arm || scan.path == ScanPath::poses || is_still_view(scan, view)) return {};
  return {scan.blur_deg, scan.path == ScanPath::helix ? scan.feed_mm * scan.blur_deg / step_deg(scan) : 0,
          scan.blur_moves_detector && (scan.detector_moves || !scan.is_regular())};
}

double rotations(const Scan& scan) {
  if (scan.path == ScanPath::helix) return static_cast<double>(scan.views) * std::abs(step_deg(scan)) / 360;
  return scan.path == ScanPath::step_and_shoot ? static_cast<double>(scan.stations) : 1;
}

bool is_rigid(const Scan& scan) {
  if (scan.path == ScanPath::poses)
    return !scan.poses || (scan.poses->places.empty() && !scan.poses->motions.front().detector_mm &&
                           !scan.poses->motions.front().field_mm);
  const bool on_line = scan.path == ScanPath::tomosynthesis && scan.sweep == Sweep::line;
  return !scan.is_regular() || (scan.detector_moves && !on_line);
}

double reference_distance_mm(const Project& project, std::uint32_t view) {
  const PoseList::Angles& angles = project.scan.poses->motions.at(view);
  return angles.reference_mm.value_or(angles.isocentre_mm.value_or(isocentre_distance_mm(project)) - 150);
}

std::vector<Pose> exposure_poses(const Project& project, std::uint32_t view) {
  const Pose middle = pose_of(project, view);
  const Blur blur = blur_of(project.scan, view);
  const auto steps = static_cast<int>(blur.turn_deg / 30);
  std::vector<Pose> poses;
  for (int step = -steps; step <= steps; ++step) {
    const double advance_mm = step == 0 ? 0 : blur.feed_mm * 15 * step / blur.turn_deg;
    const Frame motion = Frame::translation(normalized(to_vec3(project.scan.axis)) * advance_mm) *
                         scan_turn(project.scan, 15.0 * step);
    poses.push_back(moved(middle, motion));
    if (!blur.moves_detector) poses.back().detector = middle.detector;
  }
  return poses;
}

std::pair<double, double> table_travel_mm(const Project& project) {
  const auto last = static_cast<std::uint32_t>(view_count(project.scan) - 1);
  return std::minmax({table_position_mm(project, 0), table_position_mm(project, last)});
}

std::vector<double> view_charges(const Project& project) {
  const Scan& scan = project.scan;
  std::vector<double> charges(static_cast<std::size_t>(view_count(scan)), 1);
  if (scan.path == ScanPath::single) return charges;
  if (scan.path == ScanPath::poses && scan.poses && !scan.poses->currents.empty())
    charges = scan.poses->currents;

  const Curve curve{scan.current_at, scan.current};

  const std::uint32_t first = still_views(scan);
  for (std::uint32_t view = first; view < charges.size(); ++view) {
    if (scan.modulation == Modulation::view)
      charges[view] *= scan.current[(view - first) % scan.current.size()];
    if (scan.modulation == Modulation::angle) charges[view] *= periodic(curve, turn_deg(scan, view));
    if (scan.modulation == Modulation::position) charges[view] *= curve(table_position_mm(project, view));
  }
  if (first > 0) charges[0] = scan.still_view_share * std::reduce(charges.begin() + 1, charges.end());
  return charges;
}

double view_kv(const Project& project, std::uint32_t view) {
  const Scan& scan = project.scan;
  if (scan.path == ScanPath::poses && scan.poses && !scan.poses->kv.empty()) return scan.poses->kv.at(view);
  if (scan.path == ScanPath::single || scan.kv.empty() || is_still_view(scan, view)) return project.source.kv;
  return scan.kv[(view - still_views(scan)) % scan.kv.size()];
}

}  // namespace skiagram
