#pragma once

#include <cstdint>

#include <variant>

#include "engine/geometry/ray_trace.hpp"
#include "engine/photon/batch.hpp"
#include "engine/photon/direction.hpp"
#include "engine/photon/doppler.hpp"

namespace skiagram {

// A whole word, since a GPU spends instructions on masking anything narrower.
enum class Stage : std::uint32_t {  // NOLINT(performance-enum-size)
  idle,                             // no history
  approaching,                      // in the surroundings, and may yet meet the box round the bodies
  entering,                         // inside that box, and in need of its zone
  flying,
  colliding,
  leaving,  // past the box
  ended     // absorbed, detected or lost
};

enum class Process : std::uint8_t { compton, rayleigh, absorption };

// Where and when a ray starts.
struct Start {
  Vec3f origin;
  float phase = 0;
};

// A photon as it leaves the source.
template <bool kWithStart>
struct alignas(16) Emission {
  Vec3f direction;
  float kev = 0;
  Random random;
  std::conditional_t<kWithStart, Start, std::monostate> start;  // a still point source needs none
  std::uint32_t bin_and_group = 0;
  float entry = 0;  // the distance to the box round the bodies
};

struct Photon {
  // Position is kept as a distance along a ray, so that rounding does not build up over null collisions.
  Vec3f origin;
  Vec3f direction;
  float distance = 0;
  float kev = 0;
  std::uint32_t bin = 0;
  Stage stage = Stage::idle;
  ImageClass image_class = ImageClass::primary;
  std::uint32_t group = 0;
  Random random;

  float phase = 0;  // of the scanner's motion

  float zone_end = 0;  // the distance up to which `majorant` holds
  float majorant = 0;

  Matter matter;     // at the collision
  float choice = 0;  // uniform below the attenuation there, and picks the process

  HeldDose held;
  Vec3f waiting_origin;  // of a second fluorescence photon
  float waiting_kev = 0;

  SKIAGRAM_HD Vec3f position() const {
    return {fast::multiply_add(direction.x, distance, origin.x),
            fast::multiply_add(direction.y, distance, origin.y),
            fast::multiply_add(direction.z, distance, origin.z)};
  }
};

// Analogue transport of one history, cut into stages so that a GPU can run each for many photons at once.
// Flights use Woodcock tracking. Electrons deposit their energy where they are freed.
template <class Needs>
class History {
 public:
  SKIAGRAM_HD History(const Batch& batch, Photon& photon) : batch_(batch), p_(photon) {}

  // In a straight line, until the photon is colliding or has ended. Returns where it was detected, if it was.
  SKIAGRAM_HD Detector::Hit travel() {
    if (p_.stage == Stage::approaching) approach();
    while (p_.stage == Stage::entering) {
      enter_zone();
      while (p_.stage == Stage::flying) fly();
    }
    return p_.stage == Stage::leaving ? leave() : Detector::Hit{};
  }

  SKIAGRAM_HD Emission<Needs::kScanner> emit(std::uint32_t index) const {
    const std::uint64_t history = batch_.first_history + index;
    const Beam& beam = batch_.beam;
    Emission<Needs::kScanner> emission{.random = {batch_.seed, batch_.view, history}};
    Random& random = emission.random;
    const std::uint32_t node = aim(emission.direction, random);
    emission.direction = beam.tube.vector(emission.direction);
    emission.kev = fast::min(batch_.emitter.sample_kev(node, random), batch_.tables.grid.highest_kev);
    emission.bin_and_group =
        batch_.tables.grid.bin_of(emission.kev) * kGroups + static_cast<std::uint32_t>(history % kGroups);
    if constexpr (Needs::kScanner) {
      emission.start = {beam.tube.point(beam.spot.sample(random)), beam.motion.sample_phase(random)};
      beam.motion.carry(emission.start.phase, emission.start.origin, emission.direction);
    }
    emission.entry = distance_to_box(start_of(emission), emission.direction);
    return emission;
  }

  SKIAGRAM_HD void begin(const Emission<Needs::kScanner>& emission) {
    p_.origin = start_of(emission).origin;
    p_.phase = start_of(emission).phase;
    p_.direction = emission.direction;
    p_.kev = emission.kev;
    p_.random = emission.random;
    p_.bin = emission.bin_and_group / kGroups;
    p_.group = emission.bin_and_group % kGroups;
    p_.image_class = ImageClass::primary;
    record(DoseScorer::emitted);
    cross_to_box(emission.entry);
  }

  SKIAGRAM_HD void approach() { cross_to_box(distance_to_box({p_.origin, p_.phase}, p_.direction)); }

  // Looks a little ahead on every axis, so that the zone found always ends beyond the photon, even for one
  // that runs along a face.
  SKIAGRAM_HD void enter_zone() {
    constexpr auto kAhead = static_cast<float>(CellGrid::kOverlap / 4);
    const Vec3f d = p_.direction;
    const Vec3f ahead{std::copysign(kAhead, d.x), std::copysign(kAhead, d.y), std::copysign(kAhead, d.z)};
    const Index3 cell = floor_indices(p_.position() * batch_.geometry.cells_per_mm + ahead);
    p_.stage = Stage::leaving;
    if (!within(cell, batch_.geometry.cells)) return;
    const Majorants::Zone zone = batch_.majorants.zone_at(short_index(cell, batch_.geometry.cells));
    const Vec3f gaps = batch_.majorants.far_corner(zone, d) - p_.origin;
    p_.zone_end = fast::min(gaps.x * fast::reciprocal(d.x),
                            fast::min(gaps.y * fast::reciprocal(d.y), gaps.z * fast::reciprocal(d.z)));
    p_.majorant = batch_.majorants.majorant(zone, p_.bin);
    if (searches(Needs::kLookup) && batch_.detector.among_bodies)
      p_.zone_end = fast::min(detector_hit().distance, p_.zone_end);
    if (p_.zone_end > p_.distance) p_.stage = Stage::flying;
  }

  // One flight: to a tentative collision, or to the end of the zone.
  SKIAGRAM_HD void fly() {
    p_.distance =
        fast::min(p_.distance + p_.random.exponential() * fast::reciprocal(p_.majorant), p_.zone_end);
    if (p_.distance >= p_.zone_end) {
      p_.stage = Stage::entering;
      return;
    }
    p_.matter = batch_.geometry.template matter_at<Needs::kLookup>(p_.position());
    p_.choice = p_.random.uniform() * p_.majorant;
    if (p_.choice < attenuation(p_.matter)) p_.stage = Stage::colliding;
  }

  // Of the collision that the photon is about to have.
  SKIAGRAM_HD Process process() const {
    const AttenuationTable::Scattering scattering =
        batch_.tables.attenuation.scattering(p_.matter.material, p_.bin);
    if (p_.choice >= p_.matter.density * scattering.compton_and_rayleigh(p_.kev)) return Process::absorption;
    return p_.choice < p_.matter.density * scattering.compton(p_.kev) ? Process::compton : Process::rayleigh;
  }

  SKIAGRAM_HD void collide() {
    const std::uint32_t bin = p_.bin;
    const bool was_metered = meter_flight(p_.distance);
    start_ray(p_.position());
    p_.stage = p_.matter.region == Matter::kSurroundings ? Stage::approaching : Stage::entering;
    float released = p_.kev;
    float remaining = 0;
    if (const Process chosen = process(); chosen != Process::absorption) {
      remaining = scatter(chosen == Process::compton);
    } else if constexpr (Needs::kFluorescence) {
      const Fluorescence photons = fluoresce();
      remaining = photons.first_kev;
      released -= photons.second_kev;
    }
    if (remaining < batch_.tables.grid.lowest_kev) {
      remaining = 0;
      p_.stage = Stage::ended;
    } else {
      set_energy(remaining);
    }
    deposit(released - remaining, bin, was_metered);
  }

  SKIAGRAM_HD Detector::Hit leave() {
    const Detector::Hit hit = detector_hit();
    if (batch_.geometry.surroundings.density > 0 || has_meters()) {
      const bool stopped = hit.distance != kNever && !batch_.detector.is_virtual;
      const float end = stopped ? hit.distance : batch_.world.distance_to_edge(p_.origin, p_.direction);
      if (collides_in_surroundings(end)) return {};
      meter_flight(end);
    }
    if (hit.distance == kNever) record(DoseScorer::escaped);
    p_.stage = Stage::ended;
    return hit;
  }

  SKIAGRAM_HD Detector::Hit detector_hit() const { return detector_hit({p_.origin, p_.phase}, p_.direction); }

  SKIAGRAM_HD Contact contact(Detector::Hit hit) const {
    return {p_.direction,  p_.kev, p_.random, hit.x, hit.y, p_.phase, static_cast<std::uint16_t>(p_.group),
            p_.image_class};
  }

  // All that an ideal panel with no grid needs.
  SKIAGRAM_HD void detect_ideally(Detector::Hit hit) {
    batch_.image.score(0, p_.image_class, batch_.detector.pixel_at(hit.x, hit.y),
                       p_.kev * batch_.share_per_kev, p_.random.dither());
    batch_.tally_spectrum(p_.group, p_.image_class, p_.kev);
  }

  SKIAGRAM_HD void end() {
    if (Needs::kFluorescence && p_.waiting_kev > 0) {
      p_.origin = p_.waiting_origin;
      p_.direction = isotropic_direction(p_.random);
      set_energy(p_.waiting_kev);
      p_.waiting_kev = 0;
      p_.image_class = ImageClass::fluorescence;
      p_.stage = Stage::approaching;
      return;
    }
    if constexpr (Needs::kDose)
      batch_.dose.template release<Needs::kScanner>(p_.group, p_.random.dither(), p_.held);
    p_.stage = Stage::idle;
  }

 private:
  // Gives a direction in the tube's frame, and returns the emitter's node for it.
  SKIAGRAM_HD std::uint32_t aim(Vec3f& direction, Random& random) const {
    const Emitter::View& emitter = batch_.emitter;
    for (;;) {
      if (!batch_.beam.collimator.template try_direction<Needs::kScanner>(random, direction)) continue;
      if (!Needs::kScanner || emitter.lattice.nodes() == 1) return 0;
      const std::uint32_t node = emitter.lattice.pick(direction, random);
      if (emitter.keeps(node, random)) return node;
    }
  }

  SKIAGRAM_HD Start start_of(const Emission<Needs::kScanner>& emission) const {
    if constexpr (Needs::kScanner) {
      return emission.start;
    } else {
      return {batch_.beam.tube.origin};
    }
  }

  SKIAGRAM_HD bool has_meters() const { return Needs::kScanner && Needs::kDose && batch_.meters.count > 0; }

  // For the whole of the current ray, once it is known how long it is. False if it met no meter.
  SKIAGRAM_HD bool meter_flight(float length) const {
    return has_meters() &&
           batch_.meters.score_flight({p_.origin, p_.direction, length, p_.kev, p_.bin, p_.image_class},
                                      p_.group, p_.random.dither());
  }

  SKIAGRAM_HD void set_energy(float kev) {
    p_.kev = fast::min(kev, batch_.tables.grid.highest_kev);
    p_.bin = batch_.tables.grid.bin_of(p_.kev);
  }

  SKIAGRAM_HD void start_ray(Vec3f origin) {
    p_.origin = origin;
    p_.distance = 0;
  }

  SKIAGRAM_HD void cross_to_box(float entry) {
    p_.distance = 0;
    if (entry == kNever) {
      p_.stage = Stage::leaving;
    } else if (!collides_in_surroundings(entry)) {
      if (batch_.meters.reach_outside) meter_flight(entry);
      p_.distance = entry;
      const Vec3f point = p_.position();
      const Vec3f size = batch_.geometry.size_mm;
      start_ray({fast::clamp(point.x, 0, size.x), fast::clamp(point.y, 0, size.y),
                 fast::clamp(point.z, 0, size.z)});
      p_.stage = Stage::entering;
    }
  }

  SKIAGRAM_HD float attenuation(Matter matter) const {
    return matter.density * batch_.tables.attenuation.total(matter.material, p_.bin, p_.kev);
  }

  SKIAGRAM_HD Detector::Hit detector_hit(Start start, Vec3f direction) const {
    if constexpr (Needs::kScanner) batch_.beam.motion.to_still_detector(start.phase, start.origin, direction);
    return batch_.detector.template intersect<Needs::kScanner>(start.origin, direction);
  }

  // kNever if the ray misses the box, or meets the detector first.
  SKIAGRAM_HD float distance_to_box(Start start, Vec3f direction) const {
    Chord inside{0, kNever};
    if (!batch_.detector.is_virtual) inside.exit = detector_hit(start, direction).distance;
    inside.clip(start.origin, direction, {}, batch_.geometry.size_mm);
    return inside.entry < inside.exit ? inside.entry : kNever;
  }

  SKIAGRAM_HD bool collides_in_surroundings(float end) {
    const Matter medium = batch_.geometry.surroundings;
    if (medium.density == 0) return false;
    const float total = attenuation(medium);
    const float collision = p_.distance + p_.random.exponential() * fast::reciprocal(total);
    if (collision >= end) return false;
    p_.distance = collision;
    p_.matter = medium;
    p_.choice = p_.random.uniform() * total;
    p_.stage = Stage::colliding;
    return true;
  }

  // Returns the photon's new energy.
  SKIAGRAM_HD float scatter(bool compton) {
    const float versine = batch_.tables.angles.sample_versine(compton ? Scatter::compton : Scatter::rayleigh,
                                                              p_.matter.material, p_.kev, p_.random);
    p_.direction = deflect(p_.direction, versine, p_.random);
    const ImageClass single = compton ? ImageClass::compton : ImageClass::rayleigh;
    p_.image_class = p_.image_class == ImageClass::primary ? single : ImageClass::multiple;
    if (!compton) return p_.kev;
    return sample_compton_energy(batch_.tables.shells, p_.matter.material, p_.kev, versine, p_.random);
  }

  // The history goes on as the first photon. A second waits its turn, unless another already does.
  SKIAGRAM_HD Fluorescence fluoresce() {
    Fluorescence photons = batch_.tables.fluorescence.sample(p_.matter.material, p_.bin, p_.random);
    if (photons.first_kev == 0) return {};
    p_.direction = isotropic_direction(p_.random);
    p_.image_class = ImageClass::fluorescence;
    if (p_.waiting_kev > 0) {
      photons.second_kev = 0;
    } else {
      p_.waiting_origin = p_.origin;
      p_.waiting_kev = photons.second_kev;
    }
    return photons;
  }

  // `bin` is that of the photon before the collision.
  SKIAGRAM_HD void deposit(float kev, std::uint32_t bin, bool was_metered) {
    if constexpr (Needs::kDose) {
      if (kev <= 0) return;
      const float share = kev * batch_.share_per_kev;
      const float dither = p_.random.dither();
      batch_.dose.template deposit<Needs::kScanner>(p_.origin, p_.matter.region, p_.group, share, dither,
                                                    p_.held);
      if (was_metered) batch_.meters.score_deposit(p_.origin, share, p_.group, dither);
      if (Needs::kScanner && batch_.glandular.shares != nullptr) {
        const float taken = fast::load(batch_.glandular.shares +
                                       (bin * batch_.tables.attenuation.materials + p_.matter.material));
        if (taken > 0 && p_.matter.region != Matter::kSurroundings)
          batch_.dose.enter(DoseScorer::glandular, p_.group, share * taken, dither);
      }
    }
  }

  SKIAGRAM_HD void record(DoseScorer::Ledger entry) {
    if (Needs::kDose && batch_.dose.keeps_balance)
      batch_.dose.enter(entry, p_.group, p_.kev * batch_.share_per_kev, p_.random.dither());
  }

  const Batch& batch_;
  Photon& p_;
};

}  // namespace skiagram
