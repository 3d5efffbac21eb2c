#pragma once

#include <variant>

#include "engine/photon/history.hpp"

// An errand says where photons start and what becomes of their arrivals and collisions. Whatever is costly
// and rare is only listed, as `Listed`, so that a second pass can take many at once. transport.hpp runs
// errands.
namespace skiagram {

// Photons from the source, each of which is counted if it is sensed.
template <class Features>
struct ExposureErrand {
  using Needs = Features;
  using Listed = std::conditional_t<Needs::kScanner, Contact, std::monostate>;

  Batch batch;

  SKIAGRAM_HD void start(Photon& photon, std::uint32_t index) const {
    History<Needs>(batch, photon).emit(index);
  }

  // All that an ideal panel with no grid needs.
  SKIAGRAM_HD void arrive(const Photon& photon, Detector::Hit hit) const {
    batch.image.score(0, photon.image_class, batch.detector.pixel_at(hit.x, hit.y),
                      photon.kev * batch.share_per_kev, photon.random.dither());
    batch.tally_spectrum(photon.group, photon.image_class, photon.kev);
  }
};

// A photon that is about to collide.
struct alignas(16) Site {
  Vec3f origin;
  float kev;
  Vec3f direction;
  float phase;
  Random random;
  std::uint16_t bin;
  std::uint16_t material;
  std::uint16_t group;
  ImageClass image_class;
  bool is_in_surroundings;

  SKIAGRAM_HD static Site of(const Photon& p) {
    return {p.position(),      p.kev,
            p.direction,       p.phase,
            p.random,          static_cast<std::uint16_t>(p.bin),
            p.matter.material, static_cast<std::uint16_t>(p.group),
            p.image_class,     p.matter.region == Matter::kSurroundings};
  }
};

// Photons from the source, whose collisions are listed.
template <class Features>
struct SiteErrand {
  using Needs = Features;
  using Listed = Site;

  Batch batch;

  SKIAGRAM_HD void start(Photon& photon, std::uint32_t index) const {
    History<Needs>(batch, photon).emit(index);
  }

  SKIAGRAM_HD void arrive(const Photon& photon, Detector::Hit /*hit*/) const {
    batch.tally_spectrum(photon.group, photon.image_class, photon.kev);
  }
};

template <class Errand, class Item>
inline constexpr bool kLists = std::is_same_v<typename Errand::Listed, Item>;

}  // namespace skiagram
