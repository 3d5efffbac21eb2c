#include "engine/run/ctdi.hpp"

#include "engine/project/builtin_phantom.hpp"
#include "engine/run/preparer.hpp"
#include "engine/run/run.hpp"

namespace skiagram {
namespace {

constexpr double kChamberMm = 100;
constexpr double kHistories = 2e6;  // for about 0.3 %

std::vector<MeterReading> read_chambers(const Project& project, Preparer& preparer) {
  PhotonSolver solver(cpu_device());
  solver.load(preparer.prepare(project));
  for (Run run(solver); !run.finished();) run.advance(1);
  return solver.meters();
}

// The length that all of the scan's rotations are spread over.
double scanned_mm(const Scan& scan, double collimation_mm) {
  double covered_mm = 0;
  if (scan.path == ScanPath::helix) covered_mm = std::abs(scan.feed_mm) * static_cast<double>(scan.views);
  if (scan.path == ScanPath::step_and_shoot && scan.stations > 1)
    covered_mm = std::abs(scan.station_mm) * static_cast<double>(scan.stations);
  return covered_mm > 0 ? covered_mm : collimation_mm;
}

}  // namespace

Project ctdi_project(const Project& project, const SourcePlan& source) {
  Project rotation{.source = project.source,
                   .bowtie = project.bowtie,
                   .detector = project.detector,
                   .materials = project.materials};
  rotation.detector.pixels = {1, 1};
  rotation.detector.is_virtual = true;
  rotation.detector.image_mode = ImageMode::exposure;
  rotation.detector.correction = Correction::none;
  rotation.dose = {.by_material = false, .grid = DoseGridKind::none};

  const std::size_t voltages = source.emitters().size();
  // The phantom stands on the axis, in the source's plane.
  const Vec3 axis = normalized(to_vec3(project.scan.axis));
  const Vec3 isocentre = to_vec3(project.scan.isocenter_mm);
  const Vec3 centre = isocentre + axis * dot(to_vec3(project.source.position_mm) - isocentre, axis);
  Scan& scan = rotation.scan;
  scan = {.path = ScanPath::circle,
          .views = static_cast<std::int64_t>(voltages),
          .isocenter_mm = project.scan.isocenter_mm,
          .axis = project.scan.axis,
          .blur_deg = 360,
          .modulation = Modulation::view,
          .current = std::vector<double>(voltages)};
  if (project.source.spectrum == SpectrumKind::tube) scan.kv.resize(voltages);
  for (std::uint32_t view = 0; view < view_count(project.scan); ++view) {
    scan.current[source.emitter_number(view)] += source.charge_share(view);
    if (!scan.kv.empty()) scan.kv[source.emitter_number(view)] = view_kv(project, view);
  }
  // So that a change of the scan's length or current, which only rounds differently here, needs no new run.
  for (double& share : scan.current) share = std::max(std::round(share * 1e6), 1.0);
  rotation.run.histories = static_cast<std::int64_t>(kHistories / static_cast<double>(voltages));

  const bool is_head = project.exposure.ctdi_phantom != CtdiPhantom::body;
  const Body& phantom = rotation.bodies.emplace_back(
      Body{.name = "CTDI phantom",
           .shape = BodyShape::phantom,
           .center_mm = to_array(centre),
           .rotation_deg =
               to_array(Vec3{0, std::acos(axis.z), std::atan2(axis.y, axis.x)} / units::kRadiansPerDegree),
           .phantom = is_head ? PhantomKind::ctdi_head : PhantomKind::ctdi_body});
  for (const Solid& hole : solids_of(phantom)) {
    if (hole.material != "air") continue;
    rotation.meters.push_back({.name = hole.part,
                               .shape = MeterShape::cylinder,
                               .center_mm = to_array(placement(phantom).point(hole.frame.origin)),
                               .rotation_deg = phantom.rotation_deg,
                               .size_mm = {10, 10, kChamberMm},
                               .bin_kev = 800});
  }
  return rotation;
}

Ctdi measure_ctdi(const Project& rotation) {
  Preparer preparer;
  const std::vector<MeterReading> holes = read_chambers(rotation, preparer);
  Project in_air = rotation;
  in_air.bodies.clear();
  in_air.meters.resize(1);

  Ctdi ctdi{.centre_mgy = holes[0].kerma_mgy,
            .free_in_air_mgy = read_chambers(in_air, preparer)[0].kerma_mgy};
  for (std::size_t hole = 1; hole < holes.size(); ++hole)
    ctdi.periphery_mgy = independent_sum(ctdi.periphery_mgy, holes[hole].kerma_mgy * 0.25);
  ctdi.weighted_mgy = independent_sum(ctdi.centre_mgy * (1.0 / 3), ctdi.periphery_mgy * (2.0 / 3));
  return ctdi;
}

double beam_width_mm(const Project& project) {
  const ViewGeometry view = view_geometry(project, own_pose(project));
  const Vec3 isocentre = view.tube.inverse().point(to_vec3(project.scan.isocenter_mm));
  const bool along_up = std::abs(dot(to_vec3(project.scan.axis), view.up())) >=
                        std::abs(dot(to_vec3(project.scan.axis), view.across()));
  const bool follows_arc = along_up && view.aperture == Aperture::detector;
  const double slopes = follows_arc ? 2 * view.panel.half_height / view.distance_mm
                                    : 2 * (along_up ? view.field_up : view.field_across).half;
  return slopes * isocentre.y;
}

Ctdi with_pitch(Ctdi ctdi, const Project& project) {
  const double collimation_mm =
      project.exposure.collimation_mm > 0 ? project.exposure.collimation_mm : beam_width_mm(project);
  ctdi = ctdi * (kChamberMm / std::min(collimation_mm, kChamberMm));
  ctdi.collimation_mm = collimation_mm;
  ctdi.length_mm = scanned_mm(project.scan, collimation_mm);
  ctdi.volume_mgy = ctdi.weighted_mgy * (collimation_mm / ctdi.length_mm);
  return ctdi;
}

}  // namespace skiagram
