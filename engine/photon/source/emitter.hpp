#pragma once

#include "engine/core/alias_table.hpp"
#include "engine/core/random.hpp"
#include "engine/device/mirror.hpp"
#include "engine/photon/source/radiation.hpp"

namespace skiagram {

// Nodes at even steps of a direction's x and z in the tube's frame. What is known at them is interpolated
// bilinearly. One node stands for all directions.
struct DirectionLattice {
  struct Axis {
    float first = 0;
    float per_step = 0;
    std::uint32_t count = 1;

    bool operator==(const Axis&) const = default;

    // Covers `low` to `high` with a node at zero, so that the central ray does not depend on the field.
    static Axis covering(double low, double high, double step);

    double at(std::uint32_t node) const { return count > 1 ? first + node / double{per_step} : 0; }
    SKIAGRAM_HD float place(float cosine) const {
      return fast::clamp((cosine - first) * per_step, 0, static_cast<float>(count - 1));
    }
  };

  Axis x;
  Axis z;

  bool operator==(const DirectionLattice&) const = default;
  SKIAGRAM_HD std::uint32_t nodes() const { return x.count * z.count; }

  // Calls visit(corner, node, weight) for the nodes round a direction.
  template <class Visit>
  SKIAGRAM_HD void blend(Vec3f direction, Visit visit) const {
    const float across = x.place(direction.x);
    const float up = z.place(direction.z);
    const std::uint32_t column = fast::floor_index(across);
    const std::uint32_t row = fast::floor_index(up);
    for (std::uint32_t corner = 0; corner < 4; ++corner) {
      const std::uint32_t i = column + (corner & 1U);
      const std::uint32_t j = row + (corner >> 1);
      const float weight =
          (1 - std::abs(across - static_cast<float>(i))) * (1 - std::abs(up - static_cast<float>(j)));
      if (weight > 0 && i < x.count && j < z.count) visit(corner, j * x.count + i, weight);
    }
  }

  // One of those nodes, with its weight as its chance.
  SKIAGRAM_HD std::uint32_t pick(Vec3f direction, Random& random) const {
    const std::uint32_t column = fast::clamped_index(x.place(direction.x) + random.uniform(), x.count);
    return fast::clamped_index(z.place(direction.z) + random.uniform(), z.count) * x.count + column;
  }
};

// A radiation, tabulated over the directions of a field. Photons all have the same weight: a direction is
// kept in proportion to its brightness, and then has its own spectrum.
class Emitter {
 public:
  struct alignas(8) Band {
    float low_kev;
    float width_kev;
  };

  struct View {
    DirectionLattice lattice;
    const float* brightness;  // by node, as a share of the brightest
    const AliasSlot* slots;   // by node and band
    const Band* bands;
    std::uint32_t band_count;

    SKIAGRAM_HD bool keeps(std::uint32_t node, Random& random) const {
      return random.uniform() < fast::load(brightness + node);
    }

    SKIAGRAM_HD float sample_kev(std::uint32_t node, Random& random) const {
      const Band band =
          fast::load(bands + sample_alias(slots + std::size_t{node * band_count}, band_count, random.word()));
      return band.low_kev + band.width_kev * random.uniform();
    }
  };

  Emitter(Radiation radiation, DirectionLattice lattice);

  const Radiation& radiation() const { return radiation_; }
  const DirectionLattice& lattice() const { return lattice_; }

  // On the central ray.
  const Spectrum& spectrum() const { return central_; }

  // Per steradian and, if the spectrum is absolute, per mAs.
  double brightest_photons() const { return brightest_; }

  // Both as multiples of that. Kerma is in mGy mm2.
  double brightness(Vec3 direction) const { return interpolated(brightness_, direction); }
  double kerma(Vec3 direction) const { return interpolated(kerma_, direction); }

  // By node and bin of the spectrum, as multiples of the brightest node's sum.
  const std::vector<float>& photons() const { return photons_; }

  View view(Mirror& mirror) const {
    return {lattice_, mirror(brightness_), mirror(slots_), mirror(bands_),
            static_cast<std::uint32_t>(bands_.size())};
  }

 private:
  double interpolated(const std::vector<float>& values, Vec3 direction) const;

  Radiation radiation_;
  DirectionLattice lattice_;
  Spectrum central_;
  double brightest_ = 0;
  std::vector<float> brightness_;
  std::vector<float> kerma_;
  std::vector<float> photons_;
  std::vector<AliasSlot> slots_;
  std::vector<Band> bands_;
};

}  // namespace skiagram
