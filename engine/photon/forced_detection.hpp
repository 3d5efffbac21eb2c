#pragma once

#include "engine/photon/detector/mean_response.hpp"
#include "engine/photon/detector/sensing.hpp"

namespace skiagram {

// Scatter on a coarse grid over the detector, by group, layer, plane and bin.
struct CoarseScorer {
  static constexpr std::uint32_t kGroupCount = 64;
  static constexpr std::uint32_t kClasses = kImageClasses - 1;
  static constexpr std::uint32_t kPlanes = kClasses + 1;  // the classes, then the variance of them all

  Counter* counters;
  std::uint32_t columns;
  std::uint32_t rows;
  std::uint32_t layers;

  SKIAGRAM_HD std::uint64_t index(std::uint32_t group, std::uint32_t layer, std::uint32_t plane,
                                  std::uint32_t bin) const {
    return std::uint64_t{(group % kGroupCount * layers + layer) * kPlanes + plane} * columns * rows + bin;
  }
};

// A history that, at every interaction, also sends probes straight to the detector. A probe is tracked like a
// photon and counts if it arrives without colliding. Probes and the photon's own arrival share each direction
// by the balance heuristic (Veach and Guibas, 1995), so no weight exceeds 1, however near the detector.
template <class Needs>
class ForcedHistory {
 public:
  SKIAGRAM_HD ForcedHistory(const Batch& batch, const MeanResponse::View& response,
                            const CoarseScorer& scorer)
      : batch_(batch), response_(response), scorer_(scorer) {}

  SKIAGRAM_HD void run(std::uint32_t index) {
    History<Needs> history(batch_, photon_);
    history.begin(history.emit(index));
    while (photon_.stage != Stage::idle) {
      const Detector::Hit hit = history.travel();
      if (hit.distance != kNever) {
        batch_.tally_spectrum(photon_.group, photon_.image_class, photon_.kev);
        if (photon_.image_class != ImageClass::primary) score(history.contact(hit), own_weight_);
      }
      if (photon_.stage == Stage::colliding) collide(history);
      if (photon_.stage == Stage::ended) {
        history.end();
        own_weight_ = 1;
      }
    }
  }

 private:
  static constexpr std::uint32_t kProbes = 4;  // one in each quarter of the detector

  SKIAGRAM_HD void collide(History<Needs>& history) {
    const Photon incoming = photon_;
    const Process process = history.process();
    history.collide();
    if (process == Process::absorption && photon_.stage == Stage::ended) return;

    const Detector::Hit aim = history.detector_hit();
    own_weight_ = aim.distance > 0 && aim.distance != kNever
                      ? weight(process, incoming, photon_.direction, aim.distance,
                               incidence_of(batch_, history.contact(aim)).y)
                      : 1;
    for (std::uint32_t quarter = 0; quarter < kProbes; ++quarter) send_probe(process, incoming, quarter);
  }

  SKIAGRAM_HD void send_probe(Process process, const Photon& incoming, std::uint32_t quarter) {
    const Surface<float>& panel = batch_.detector.surface;
    const float x = (static_cast<float>(quarter & 1U) - photon_.random.uniform()) * panel.half_width;
    const float y = (static_cast<float>(quarter >> 1) - photon_.random.uniform()) * panel.half_height;
    Vec3f target = panel.point(x, y);
    Vec3f normal = panel.normal_at(x);
    batch_.beam.motion.from_still_detector(photon_.phase, target, normal);
    const Vec3f line = target - photon_.origin;
    if (dot(line, normal) <= 0) return;
    const float distance = std::sqrt(dot(line, line));

    Photon probe = photon_;
    probe.direction = line / distance;
    if (process != Process::absorption) probe.kev = incoming.kev;
    if (process == Process::compton) {
      probe.kev = sample_compton_energy(batch_.tables.shells, incoming.matter.material, incoming.kev,
                                        versine_between(incoming.direction, probe.direction), probe.random);
    }
    if (probe.kev >= batch_.tables.grid.lowest_kev) {
      probe.bin = batch_.tables.grid.bin_of(probe.kev);
      probe.stage = incoming.matter.region == Matter::kSurroundings ? Stage::approaching : Stage::entering;
      History<Features<Needs::kLookup, false, false, true>> flight(batch_, probe);
      if (const Detector::Hit hit = flight.travel(); hit.distance != kNever)
        score(flight.contact(hit),
              weight(process, incoming, probe.direction, distance, dot(probe.direction, normal)));
    }
    photon_.random = probe.random;
  }

  SKIAGRAM_HD static float versine_between(Vec3f a, Vec3f b) {
    return fast::min(dot(a - b, a - b) / 2, 2.0F);
  }

  SKIAGRAM_HD float weight(Process process, const Photon& incoming, Vec3f direction, float distance,
                           float facing) const {
    constexpr float kPerRadian = std::numbers::inv_pi_v<float> / 2;
    float natural = kPerRadian / 2;
    if (process != Process::absorption) {
      natural = kPerRadian * batch_.tables.angles.density(
                                 process == Process::compton ? Scatter::compton : Scatter::rayleigh,
                                 incoming.matter.material, incoming.kev,
                                 versine_between(incoming.direction, direction));
    }
    const Surface<float>& panel = batch_.detector.surface;
    const float aimed = kProbes * distance * distance / (4 * panel.half_width * panel.half_height * facing);
    return natural / (natural + aimed);
  }

  SKIAGRAM_HD void score(const Contact& contact, float weight) const {
    Arrival arrival = arrival_of(batch_, contact);
    const Detector& detector = batch_.detector;
    if (response_.shift.site_count > 0) {
      const std::array<float, 2> by = response_.shift.sample(arrival.direction, arrival.random);
      arrival.x += by[0];
      arrival.y += by[1];
      if (!detector.surface.holds(arrival.x, arrival.y)) return;
    }
    const auto bin_along = [](float place, std::uint32_t pixels, std::uint32_t bins) {
      return fast::clamped_index(place * static_cast<float>(bins) / static_cast<float>(pixels), bins);
    };
    const std::uint32_t bin =
        bin_along(detector.row_at(arrival.y), detector.rows, scorer_.rows) * scorer_.columns +
        bin_along(detector.column_at(arrival.x), detector.columns, scorer_.columns);
    weight *= batch_.sensor.chance(batch_.tables.attenuation, arrival);
    const MeanResponse::Entry entry = fast::load(response_.entry_of_bin + arrival.bin);
    // Energy is in proportion within a bin, and counts are level.
    const float share = batch_.sensor.share_per_signal *
                        (batch_.sensor.kind == SensorKind::counting ? 1 : arrival.kev / entry.kev);
    const float dither = contact.random.dither();
    const std::uint32_t plane = static_cast<std::uint32_t>(contact.image_class) - 1;
    for (std::uint32_t layer = 0; layer < scorer_.layers; ++layer) {
      const MeanResponse::Moments mean = response_.row(layer, arrival.direction.y)[entry.number];
      add_score(scorer_.counters + scorer_.index(contact.group, layer, plane, bin),
                weight * share * mean.signal, dither);
      add_score(scorer_.counters + scorer_.index(contact.group, layer, CoarseScorer::kClasses, bin),
                weight * share * share * mean.squared, dither);
    }
  }

  const Batch& batch_;
  const MeanResponse::View& response_;
  const CoarseScorer& scorer_;
  Photon photon_;
  float own_weight_ = 1;
};

template <Lookup kLookup>
struct ForcedHistories {
  Batch batch;
  MeanResponse::View response;
  CoarseScorer scorer;

  SKIAGRAM_HD void operator()(std::uint64_t index) const {
    ForcedHistory<Features<kLookup, true, true, true>>(batch, response, scorer)
        .run(static_cast<std::uint32_t>(index));
  }
};

}  // namespace skiagram
