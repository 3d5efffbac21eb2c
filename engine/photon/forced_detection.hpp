#pragma once

#include <numbers>

#include "engine/photon/history.hpp"

namespace skiagram {

// Scatter on a coarse grid over the detector, by group, class and bin.
struct CoarseScorer {
  static constexpr std::uint32_t kGroupCount = 64;
  static constexpr std::uint32_t kClasses = kImageClasses - 1;

  Counter* counters;
  std::uint32_t columns;
  std::uint32_t rows;

  SKIAGRAM_HD std::uint64_t index(std::uint32_t group, std::uint32_t scatter_class, std::uint32_t bin) const {
    return std::uint64_t{group % kGroupCount * kClasses + scatter_class} * columns * rows + bin;
  }
};

// A history that, at every interaction, also sends probes straight to the detector. A probe is tracked like a
// photon and counts if it arrives without colliding. Probes and the photon's own arrival share each direction
// by the balance heuristic (Veach and Guibas, 1995), so no weight exceeds 1, however near the detector.
template <class Needs>
class ForcedHistory {
 public:
  SKIAGRAM_HD ForcedHistory(const Batch& batch, const CoarseScorer& scorer)
      : batch_(batch), scorer_(scorer) {}

  SKIAGRAM_HD void run(std::uint32_t index) {
    History<Needs> history(batch_, photon_);
    history.begin(history.emit(index));
    while (photon_.stage != Stage::idle) {
      const Detector::Hit hit = history.travel();
      if (hit.distance != kNever) {
        history.tally_spectrum();
        if (photon_.image_class != ImageClass::primary) score(photon_, hit, own_weight_);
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
    const Detector::Hit aim = batch_.detector.intersect(photon_.origin, photon_.direction);
    own_weight_ = aim.distance > 0 && aim.distance != kNever
                      ? weight(process, incoming, photon_.direction, aim.distance)
                      : 1;
    if (dot(batch_.detector.centre - photon_.origin, batch_.detector.normal) <= 0) return;
    for (std::uint32_t quarter = 0; quarter < kProbes; ++quarter) send_probe(process, incoming, quarter);
  }

  SKIAGRAM_HD void send_probe(Process process, const Photon& incoming, std::uint32_t quarter) {
    const Detector& detector = batch_.detector;
    const float u = static_cast<float>(quarter & 1U) - photon_.random.uniform();
    const float v = static_cast<float>(quarter >> 1) - photon_.random.uniform();
    const Vec3f line = detector.centre - photon_.origin + batch_.beam.across * (u * detector.width_mm() / 2) +
                       batch_.beam.up * (v * detector.height_mm() / 2);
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
      const Detector::Hit hit = History<Features<Needs::kLookup, false, false>>(batch_, probe).travel();
      if (hit.distance != kNever) score(probe, hit, weight(process, incoming, probe.direction, distance));
    }
    photon_.random = probe.random;
  }

  SKIAGRAM_HD static float versine_between(Vec3f a, Vec3f b) {
    return fast::min(dot(a - b, a - b) / 2, 2.0F);
  }

  SKIAGRAM_HD float weight(Process process, const Photon& incoming, Vec3f direction, float distance) const {
    constexpr float kPerRadian = std::numbers::inv_pi_v<float> / 2;
    float natural = kPerRadian / 2;
    if (process != Process::absorption) {
      natural = kPerRadian * batch_.tables.angles.density(
                                 process == Process::compton ? Scatter::compton : Scatter::rayleigh,
                                 incoming.matter.material, incoming.kev,
                                 versine_between(incoming.direction, direction));
    }
    const Detector& detector = batch_.detector;
    const float aimed = kProbes * distance * distance /
                        (detector.width_mm() * detector.height_mm() * dot(direction, detector.normal));
    return natural / (natural + aimed);
  }

  SKIAGRAM_HD void score(const Photon& photon, Detector::Hit hit, float weight) const {
    const std::uint32_t column = fast::clamped_index(
        hit.column * static_cast<float>(scorer_.columns) / static_cast<float>(batch_.detector.columns),
        scorer_.columns);
    const std::uint32_t row = fast::clamped_index(
        hit.row * static_cast<float>(scorer_.rows) / static_cast<float>(batch_.detector.rows), scorer_.rows);
    add_score(
        scorer_.counters + scorer_.index(photon.group, static_cast<std::uint32_t>(photon.image_class) - 1,
                                         row * scorer_.columns + column),
        weight * Detector::response(photon.kev) * batch_.share_per_kev, photon.random.dither());
  }

  const Batch& batch_;
  const CoarseScorer& scorer_;
  Photon photon_;
  float own_weight_ = 1;
};

struct ForcedHistories {
  Batch batch;
  CoarseScorer scorer;

  SKIAGRAM_HD void operator()(std::uint64_t index) const {
    ForcedHistory<Features<Lookup::search, true, true>>(batch, scorer).run(static_cast<std::uint32_t>(index));
  }
};

}  // namespace skiagram
