#pragma once

#include <functional>

#include "engine/core/errors.hpp"
#include "engine/photon/source/field_integral.hpp"

namespace skiagram {

// What the source gives in each view of a scan. "Per mAs" means per unit of charge that is an mAs only if the
// spectrum is absolute.
class SourcePlan {
 public:
  static constexpr std::size_t kMostDrives = 1024;

  using View = std::vector<Emitter::View>;
  using EmitterSource = std::function<std::vector<std::shared_ptr<const Emitter>>(const std::vector<Drive>&,
                                                                                  const DirectionLattice&)>;

  // The project's files of poses and currents are loaded. Throws InputError.
  SourcePlan(const Project& project, const Radiation& radiation, const Absorber& surroundings,
             const EmitterSource& emitters_for);

  const std::vector<std::shared_ptr<const Emitter>>& emitters() const { return emitters_; }
  std::size_t emitter_number(std::uint32_t view) const { return emitter_of_[view]; }
  const Emitter& emitter(std::uint32_t view) const { return *emitters_[emitter_of_[view]]; }
  const FieldIntegral& field(std::uint32_t view) const {
    return fields_[is_rigid_ ? emitter_of_[view] : view];
  }

  double lowest_kev() const;
  double highest_kev() const;
  bool is_absolute() const { return emitters_.front()->spectrum().is_absolute; }

  // Of the whole scan.
  double photons_per_mas() const { return photons_per_mas_; }
  double events_mas() const { return events_mas_; }  // that gives each event its air kerma
  double charge_share(std::uint32_t view) const { return charge_shares_[view]; }
  double photon_share(std::uint32_t view) const;
  double photon_share(ViewRange views) const;

  // A view's photons over those of an average moving view. Histories follow it, so that doses simply add.
  double relative_photons(std::uint32_t view) const { return photon_share(view) / average_share_; }

  const std::vector<Problem>& warnings() const { return warnings_; }

  View view(Mirror& mirror) const;

 private:
  void integrate_fields(const Project& project);
  void charge_events(const Project& project, const Absorber& surroundings);

  bool is_rigid_;
  std::vector<std::shared_ptr<const Emitter>> emitters_;
  std::vector<std::uint16_t> emitter_of_;
  std::vector<FieldIntegral> fields_;
  std::vector<double> charge_shares_;
  double photons_per_mas_ = 0;
  double events_mas_ = 0;
  double average_share_ = 1;
  std::vector<Problem> warnings_;
};

// In mGy per mAs, with no bodies there, at a point in the tube's frame.
double air_kerma_at(const Emitter& emitter, Vec3 point, Absorber surroundings);

}  // namespace skiagram
