#include "engine/run/exposure.hpp"

#include <numeric>

namespace skiagram {
namespace {

constexpr double kMgyMm2PerGyCm2 = 1e5;

double kerma_per_mas(const Project& project, const SourcePlan& source, const Absorber& surroundings) {
  if (source.events_mas() > 0) {
    const std::vector<PoseList::Event>& events = project.scan.poses->events;
    return std::transform_reduce(events.begin(), events.end(), 0.0, std::plus{},
                                 std::mem_fn(&PoseList::Event::air_kerma_mgy)) /
           source.events_mas();
  }
  const ViewGeometry view = view_geometry(project, own_pose(project));
  const Vec3 point = to_vec3(project.exposure.kerma_point_mm);
  if (!view.lights(point)) return 0;
  std::vector<double> by_emitter;
  for (const auto& emitter : source.emitters())
    by_emitter.push_back(air_kerma_at(*emitter, view.tube.inverse().point(point), surroundings));
  double kerma = 0;
  for (std::uint32_t number = 0; number < view_count(project.scan); ++number)
    kerma += source.charge_share(number) * by_emitter[source.emitter_number(number)];
  return kerma;
}

double photons_asked_for(const Exposure& exposure, const ExposureFigures& of_one) {
  switch (exposure.scale) {
    case ExposureScale::photon:
    case ExposureScale::events: return 1;
    case ExposureScale::kap: return exposure.kap_gy_cm2 / of_one.kap_gy_cm2;
    case ExposureScale::ctdi_vol: return exposure.ctdi_vol_mgy / of_one.ctdi.value_or(Ctdi{}).volume_mgy.mean;
    case ExposureScale::air_kerma:
      if (of_one.air_kerma_mgy > 0) return exposure.air_kerma_mgy / of_one.air_kerma_mgy;
      throw InputError::at_key("exposure.kerma_point_mm",
                               "The point is outside the field. Move it into the beam.");
    case ExposureScale::mas:
      if (of_one.mas) return exposure.mas / *of_one.mas;
  }
  throw InputError::at_key("exposure.scale",
                           "This spectrum does not say how many photons an mAs gives. Use the tube model, "
                           "give source.output_ugy_per_mas, or scale to air kerma.");
}

}  // namespace

ExposureFigures measure_exposure(const Project& project, const SourcePlan& source,
                                 const Absorber& surroundings, const std::optional<Ctdi>& ctdi) {
  double kap_per_mas = 0;
  for (std::uint32_t view = 0; view < view_count(project.scan); ++view)
    kap_per_mas +=
        source.charge_share(view) * source.emitter(view).brightest_photons() * source.field(view).kerma;
  const double mas = 1 / source.photons_per_mas();
  const double kerma =
      project.exposure.scale == ExposureScale::photon ? 0 : kerma_per_mas(project, source, surroundings);
  const auto of = [&](double photons) {
    return ExposureFigures{photons, source.is_absolute() ? std::optional(photons * mas) : std::nullopt,
                           photons * mas * kerma, photons * mas * kap_per_mas / kMgyMm2PerGyCm2,
                           ctdi ? std::optional(*ctdi * photons) : std::nullopt};
  };
  const double photons =
      source.events_mas() > 0 ? source.events_mas() / mas : photons_asked_for(project.exposure, of(1));
  if (!std::isfinite(photons))
    throw InputError::at_key("exposure.scale",
                             "The beam misses the CTDI phantom. Aim it at scan.isocenter_mm.");
  return of(photons);
}

std::optional<double> equivalent_mas(const SourcePlan& source, ViewRange views, double photons) {
  if (!source.is_absolute()) return std::nullopt;
  return photons / source.photon_share(views) / source.photons_per_mas();
}

}  // namespace skiagram
