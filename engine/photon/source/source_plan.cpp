#include "engine/photon/source/source_plan.hpp"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <map>
#include <numeric>

namespace skiagram {
namespace {

// Fine enough that interpolation errs by about 0.1 %.
constexpr double kFineStep = 0.005;
constexpr double kCoarseStep = 0.04;

// Of the slopes of all views' fields.
Bounds slopes_lit(const Project& project) {
  Bounds slopes;
  const std::int64_t views = is_rigid(project.scan) ? 1 : view_count(project.scan);
  for (std::uint32_t number = 0; number < views; ++number) {
    const ViewGeometry view = view_geometry(project, number);
    slopes.include({{view.field_across.low(), 1, view.field_up.low()},
                    {view.field_across.high(), 1, view.field_up.high()}});
  }
  return slopes;
}

DirectionLattice lattice_for(const RadiationRecipe& recipe, const Bounds& slopes) {
  const AnodeSide side = recipe.tube ? recipe.tube->anode_side : AnodeSide::none;
  const bool has_bowtie = recipe.bowtie.kind != BowtieKind::none;
  if (side == AnodeSide::none && !has_bowtie && recipe.filters.empty() && !recipe.quality &&
      recipe.hvl_mm_al == 0)
    return {};
  const auto axis = [&](int number, bool fine) {
    const auto cosine = [](double slope) { return slope / std::hypot(1, slope); };
    return DirectionLattice::Axis::covering(cosine(slopes.low[number]), cosine(slopes.high[number]),
                                            fine ? kFineStep : kCoarseStep);
  };
  return {axis(0, has_bowtie || side == AnodeSide::left || side == AnodeSide::right),
          axis(2, side == AnodeSide::top || side == AnodeSide::bottom)};
}

std::vector<Problem> take_off_warnings(const Radiation& radiation, const Bounds& slopes) {
  if (!radiation.recipe().tube) return {};
  const auto [least, most] =
      std::minmax({radiation.take_off_deg(slopes.low), radiation.take_off_deg(slopes.high)});
  std::vector<Problem> warnings;
  const auto warn = [&](double angle, double limit, std::string_view remedy) {
    warnings.push_back(
        {Severity::warning, "source.anode_angle_deg",
         fmt::format("Part of the field leaves the anode at {:.3g} degrees, beyond the tube model, and "
                     "gets the spectrum of {:g} degrees. Narrow the field, or {} the anode angle.",
                     std::round(100 * angle) / 100 + 0.0, limit, remedy)});
  };
  if (least < TubeModel::kLeastTakeOffDeg) warn(least, TubeModel::kLeastTakeOffDeg, "raise");
  if (most > TubeModel::kMostTakeOffDeg) warn(most, TubeModel::kMostTakeOffDeg, "lower");
  return warnings;
}

}  // namespace

SourcePlan::SourcePlan(const Project& project, const Radiation& radiation, const Absorber& surroundings,
                       const EmitterSource& emitters_for)
    : is_rigid_(is_rigid(project.scan)), charge_shares_(view_charges(project)) {
  const Bounds slopes = slopes_lit(project);
  const DirectionLattice lattice = lattice_for(radiation.recipe(), slopes);
  warnings_ = take_off_warnings(radiation, slopes);

  const auto views = static_cast<std::uint32_t>(charge_shares_.size());
  const PoseList* poses = poses_of(project.scan);
  std::map<Drive, std::uint16_t> numbers;
  std::vector<Drive> drives;
  for (std::uint32_t view = 0; view < views; ++view) {
    const Drive drive{project.source.spectrum == SpectrumKind::tube ? view_kv(project, view) : 0,
                      poses != nullptr && !poses->copper_mm.empty() ? poses->copper_mm[view] : 0};
    const auto [entry, is_new] = numbers.try_emplace(drive, numbers.size());
    if (numbers.size() > kMostDrives)
      throw InputError::at_key("scan.kv",
                               "The scan has more than 1024 different pairs of voltage and copper. Round the "
                               "voltages to whole kV.");
    if (is_new) drives.push_back(drive);
    emitter_of_.push_back(entry->second);
  }
  emitters_ = emitters_for(drives, lattice);
  integrate_fields(project);
  if (poses != nullptr && !poses->events.empty()) charge_events(project, surroundings);

  const double charge = std::reduce(charge_shares_.begin(), charge_shares_.end());
  for (std::uint32_t view = 0; view < views; ++view) {
    charge_shares_[view] /= charge;
    photons_per_mas_ += charge_shares_[view] * emitter(view).brightest_photons() * field(view).brightness;
  }
  const ViewRange moving{is_still_view(project.scan, 0) ? 1U : 0U, views};
  average_share_ = photon_share(moving) / moving.count();
}

void SourcePlan::integrate_fields(const Project& project) {
  fields_.resize(is_rigid_ ? emitters_.size() : emitter_of_.size());
  tbb::parallel_for(std::size_t{0}, fields_.size(), [&](std::size_t i) {
    const auto view = static_cast<std::uint32_t>(is_rigid_ ? 0 : i);
    fields_[i] = integrate_field(view_geometry(project, view), is_rigid_ ? *emitters_[i] : emitter(view));
  });
  // Sampling would take for ever.
  const auto dark =
      std::ranges::find_if(fields_, [](const FieldIntegral& field) { return !(field.kept_share > 1e-4); });
  if (dark == fields_.end()) return;
  throw InputError::at_key(
      "source.field",
      fmt::format("Almost no photons leave the source into the field of view {}. Check that the "
                  "detector faces the source, and that the field is not behind a filter's thick edge.",
                  is_rigid_ ? 0 : dark - fields_.begin()));
}

void SourcePlan::charge_events(const Project& project, const Absorber& surroundings) {
  tbb::parallel_for(0U, static_cast<std::uint32_t>(charge_shares_.size()), [&](std::uint32_t view) {
    const double distance_mm = reference_distance_mm(project, view);
    if (distance_mm < 1)
      throw InputError::at_key(
          "scan.isocenter_mm",
          "The reference point, 150 mm short of the isocentre, is behind the source. Move one of them.");
    charge_shares_[view] = project.scan.poses->events[view].air_kerma_mgy /
                           air_kerma_at(emitter(view), {0, distance_mm, 0}, surroundings);
  });
  events_mas_ = std::reduce(charge_shares_.begin(), charge_shares_.end());
}

double air_kerma_at(const Emitter& emitter, Vec3 point, Absorber surroundings) {
  surroundings.mm = length(point);
  const Spectrum spectrum = filtered(emitter.radiation().towards(normalized(point)).refined(), surroundings);
  return KermaScale(spectrum).kerma(spectrum) / dot(point, point);
}

double SourcePlan::lowest_kev() const {
  double lowest = INFINITY;
  for (const auto& emitter : emitters_) lowest = std::min(lowest, emitter->spectrum().lowest_kev());
  return lowest;
}

double SourcePlan::highest_kev() const {
  double highest = 0;
  for (const auto& emitter : emitters_) highest = std::max(highest, emitter->spectrum().highest_kev());
  return highest;
}

double SourcePlan::photon_share(std::uint32_t view) const {
  return charge_shares_[view] * emitter(view).brightest_photons() * field(view).brightness / photons_per_mas_;
}

double SourcePlan::photon_share(ViewRange views) const {
  double sum = 0;
  for (std::uint32_t view = views.first; view < views.end; ++view) sum += photon_share(view);
  return sum;
}

SourcePlan::View SourcePlan::view(Mirror& mirror) const {
  View views;
  for (const auto& emitter : emitters_) views.push_back(emitter->view(mirror));
  return views;
}

}  // namespace skiagram
