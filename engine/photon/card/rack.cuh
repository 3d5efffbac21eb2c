#pragma once

#include <variant>

#include "engine/photon/card/warp.cuh"
#include "engine/photon/photon.hpp"

namespace skiagram::card {

template <class T>
struct RackExtras {
  T extras[kWarp];
};

// 32 photons that no lane is following, without their zones and held dose.
template <class Needs>
class Rack : std::conditional_t<Needs::kFluorescence, RackExtras<WaitingPhoton>,
                                std::conditional_t<Needs::kProbe, RackExtras<float>, std::monostate>> {
 public:
  __device__ void put(unsigned slot, const Photon& p) {
    places_[slot] = {p.origin, p.distance};
    headings_[slot] = {p.direction, p.kev};
    rests_[slot] = {p.random,
                    p.bin << 16 | p.group << 6 | static_cast<std::uint32_t>(p.image_class) << 3 |
                        static_cast<std::uint32_t>(p.stage),
                    Needs::kScanner ? p.phase : 0};
    if constexpr (Needs::kFluorescence) this->extras[slot] = p.waiting;
    if constexpr (Needs::kProbe) this->extras[slot] = p.weight;
  }

  __device__ void get(unsigned slot, Photon& p) const {
    static_assert(kGroups <= 1 << 10);
    const Quad place = places_[slot];
    const Quad heading = headings_[slot];
    const Rest rest = rests_[slot];
    p.origin = place.vector;
    p.distance = place.scalar;
    p.direction = heading.vector;
    p.kev = heading.scalar;
    p.random = rest.random;
    p.bin = rest.fields >> 16;
    p.group = rest.fields >> 6 & (kGroups - 1);
    p.image_class = static_cast<ImageClass>(rest.fields >> 3 & 7U);
    p.stage = static_cast<Stage>(rest.fields & 7U);
    p.phase = Needs::kScanner ? rest.phase : 0;
    if constexpr (Needs::kFluorescence) p.waiting = this->extras[slot];
    if constexpr (Needs::kProbe) p.weight = this->extras[slot];
  }

  __device__ void swap(unsigned slot, Photon& p) {
    const Photon outgoing = p;
    get(slot, p);
    put(slot, outgoing);
  }

 private:
  struct alignas(16) Quad {
    Vec3f vector;
    float scalar;
  };

  struct alignas(16) Rest {
    Random random;
    std::uint32_t fields;
    float phase;
  };

  Quad places_[kWarp];
  Quad headings_[kWarp];
  Rest rests_[kWarp];
};

}  // namespace skiagram::card
