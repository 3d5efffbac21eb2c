#include "engine/photon/source/radiation.hpp"

#include <fmt/format.h>

#include "engine/core/errors.hpp"

namespace skiagram {
namespace {

constexpr Vec3 kCentralRay{0, 1, 0};
constexpr double kThickestFitMm = 1000;

// A profile that is given on one side only stands for both.
Curve on_both_sides(const std::vector<double>& angles, const std::vector<double>& values) {
  Curve curve{angles, values};
  if (angles.front() < 0) return curve;
  for (std::size_t i = angles.front() == 0 ? 1 : 0; i < angles.size(); ++i) {
    curve.x.insert(curve.x.begin(), -angles[i]);
    curve.y.insert(curve.y.begin(), values[i]);
  }
  return curve;
}

Vec3 in_fan(double degrees) {
  return {std::sin(degrees * units::kRadiansPerDegree), std::cos(degrees * units::kRadiansPerDegree), 0};
}

}  // namespace

Radiation::Radiation(RadiationRecipe recipe) : recipe_(std::move(recipe)) {
  const Bowtie& bowtie = recipe_.bowtie;
  if (recipe_.tube) {
    model_.emplace(recipe_.tube->anode, recipe_.tube->kv);
  } else if (!recipe_.filters.empty() || recipe_.hvl_mm_al > 0 || bowtie.kind != BowtieKind::none) {
    recipe_.given = recipe_.given.refined();
  }
  tabulate_absorbers();

  if (recipe_.quality) {
    const StandardQuality& standard = kStandardQualities.at(*recipe_.quality);
    match_hvl(recipe_.aluminium, standard.rqr_hvl_mm, 0);
    add_filter(recipe_.aluminium, standard.added_aluminium_mm);
    if (standard.copper_hvl_mm > 0) match_hvl(recipe_.copper, standard.copper_hvl_mm, 0);
  }
  double own_aluminium_mm = 0;
  for (const Absorber& filter : recipe_.filters) {
    add_filter(filter, filter.mm);
    if (filter.substance == recipe_.aluminium.substance) own_aluminium_mm += filter.mm;
  }
  if (bowtie.kind != BowtieKind::none) bowtie_mm_.y = {bowtie.center_mm};
  if (bowtie.kind == BowtieKind::thickness)
    bowtie_mm_ = on_both_sides(bowtie.angles_deg, bowtie.thickness_mm);
  require_photons();

  if (recipe_.hvl_mm_al > 0) match_hvl(recipe_.aluminium, recipe_.hvl_mm_al, -own_aluminium_mm);
  require_photons();
  shape_bowtie();
  if (recipe_.output_ugy_per_mas > 0) {
    is_calibrated_ = true;
    gain_ = recipe_.output_ugy_per_mas / quality_of(at_one_metre()).air_kerma_ugy_per_mas;
  }
}

Radiation Radiation::driven(Drive drive) const {
  Radiation other = *this;
  if (!recipe_.tube) return other;
  if (drive.kv > 0) other.model_.emplace(recipe_.tube->anode, drive.kv);
  if (drive.copper_mm > 0)
    other.filters_.push_back({recipe_.copper.substance, recipe_.copper.density_g_cm3, drive.copper_mm});
  other.tabulate_absorbers();
  other.require_photons();
  return other;
}

double Radiation::take_off_deg(Vec3 direction) const {
  if (!recipe_.tube) return 0;
  const std::array towards_cathode{0.0, -direction.z, direction.z, direction.x, -direction.x};
  return recipe_.tube->anode_angle_deg +
         std::atan2(towards_cathode.at(static_cast<std::size_t>(recipe_.tube->anode_side)),
                    std::abs(direction.y)) /
             units::kRadiansPerDegree;
}

Spectrum Radiation::unfiltered(Vec3 direction) const {
  return model_ ? model_->spectrum(take_off_deg(direction)) : recipe_.given;
}

Spectrum Radiation::towards(Vec3 direction) const {
  const double slant = 1 / std::max(std::abs(direction.y), 1e-3);
  const double bowtie_path =
      bowtie_mm_(std::atan2(direction.x, std::abs(direction.y)) / units::kRadiansPerDegree) /
      std::max(std::hypot(direction.x, direction.y), 1e-3);
  Spectrum spectrum = unfiltered(direction);
  spectrum.is_absolute = spectrum.is_absolute || is_calibrated_;
  for (std::size_t i = 0; i < spectrum.bins.size(); ++i)
    spectrum.bins[i].weight *= gain_ * std::exp(-filter_depths_[i] * slant - bowtie_per_mm_[i] * bowtie_path);
  return spectrum;
}

Spectrum Radiation::at_one_metre() const {
  return filtered(towards(kCentralRay), recipe_.air);
}

void Radiation::tabulate_absorbers() {
  filter_depths_.clear();
  bowtie_per_mm_.clear();
  for (const SpectrumBin& bin : unfiltered(kCentralRay).bins) {
    double depth = 0;
    for (const Absorber& filter : filters_) depth += filter.per_mm(bin.kev()) * filter.mm;
    filter_depths_.push_back(depth);
    bowtie_per_mm_.push_back(recipe_.bowtie_material.per_mm(bin.kev()));
  }
}

void Radiation::add_filter(Absorber absorber, double mm) {
  absorber.mm = mm;
  filters_.push_back(std::move(absorber));
  tabulate_absorbers();
}

void Radiation::match_hvl(const Absorber& absorber, double hvl_mm, double least_mm) {
  // From the thinnest allowed upwards, so that no weight is ever multiplied back from nothing.
  add_filter(absorber, least_mm);
  const Spectrum thinnest = at_one_metre();
  const KermaScale scale(thinnest);
  std::vector<double> per_mm;
  per_mm.reserve(thinnest.bins.size());
  for (const SpectrumBin& bin : thinnest.bins) per_mm.push_back(absorber.per_mm(bin.kev()));
  const auto hvl_behind = [&](double mm) {
    Spectrum spectrum = thinnest;
    for (std::size_t i = 0; i < per_mm.size(); ++i) spectrum.bins[i].weight *= std::exp(-per_mm[i] * mm);
    return scale.aluminium_mm(spectrum, 0.5);
  };
  const double most_mm = 15 / std::ranges::min(per_mm);
  if (hvl_mm < hvl_behind(0) || hvl_mm > hvl_behind(most_mm)) {
    throw InputError::at_key(
        "source.hvl_mm_al",
        fmt::format(
            "Aluminium can bring this beam's half-value layer from {:.3g} to {:.3g} mm, but not to {:g}. "
            "Check the voltage, the other filters and the measurement.",
            hvl_behind(0), hvl_behind(most_mm), hvl_mm));
  }
  add_filter(absorber, solve(hvl_behind, hvl_mm, 0, most_mm));
}

void Radiation::shape_bowtie() {
  const Bowtie& bowtie = recipe_.bowtie;
  if (bowtie.kind != BowtieKind::cylinder && bowtie.kind != BowtieKind::measured) return;
  if (!recipe_.bowtie_material.substance)
    throw InputError::at_key("bowtie.material", "A bowtie of vacuum shapes nothing. Name its material.");
  const Spectrum central = at_one_metre();
  const KermaScale scale(central);
  Curve shape;

  if (bowtie.kind == BowtieKind::cylinder) {
    const double kev = central.mean_kev();
    const double mm_per_water = recipe_.water.per_mm(kev) / recipe_.bowtie_material.per_mm(kev);
    const double radius = bowtie.flattens_mm / 2;
    for (int tenth = -900; tenth <= 900; ++tenth) {
      const double off_centre = recipe_.isocentre_mm * in_fan(tenth / 10.0).x;
      const double chord = 2 * std::sqrt(std::max(radius * radius - off_centre * off_centre, 0.0));
      shape.x.push_back(tenth / 10.0);
      shape.y.push_back(std::min(bowtie.center_mm + (2 * radius - chord) * mm_per_water, bowtie.edge_mm));
    }
  } else {
    const Curve measured = on_both_sides(bowtie.angles_deg, bowtie.relative_kerma);
    shape.x = measured.x;
    bowtie_mm_.y = {0};
    for (const double angle : measured.x) {
      const Spectrum bare = filtered(towards(in_fan(angle)), recipe_.air);
      const auto kerma_behind = [&](double mm) {
        Spectrum spectrum = bare;
        for (std::size_t i = 0; i < bare.bins.size(); ++i)
          spectrum.bins[i].weight *= std::exp(-bowtie_per_mm_[i] * mm);
        return scale.kerma(spectrum);
      };
      const double wanted = scale.kerma(central) * measured(angle) / measured(0);
      // Measurements scatter by a few percent, and that much excess is passed over.
      if (wanted > 1.03 * kerma_behind(0)) {
        throw InputError::at_key(
            "bowtie.center_mm",
            fmt::format("The profile at {:g} degrees is brighter than the beam without the "
                        "bowtie. Make the centre thicker, or check the profile.",
                        angle));
      }
      shape.y.push_back(solve(kerma_behind, wanted, 0, kThickestFitMm));
    }
  }
  bowtie_mm_ = std::move(shape);
}

void Radiation::require_photons() const {
  if (towards(kCentralRay).photons() > 1e-9 * gain_ * unfiltered(kCentralRay).photons()) return;
  throw InputError::at_key(
      recipe_.filters.empty() ? "bowtie.kind" : "source.filters_mm",
      "The filters leave less than a billionth of the photons. Make them thinner; they are in mm.");
}

}  // namespace skiagram
