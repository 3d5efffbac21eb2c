#pragma once

#include <cstdint>
#include <vector>

#include "engine/core/alias_table.hpp"
#include "engine/core/random.hpp"
#include "engine/device/mirror.hpp"

namespace skiagram {

// Photons spread evenly over an interval of energy; a line when its ends are equal.
struct SpectrumBin {
  double low_kev;
  double high_kev;
  double weight;  // a number of photons, in any unit

  bool operator==(const SpectrumBin&) const = default;
};

class Spectrum {
 public:
  struct alignas(8) Band {
    float low_kev;
    float width_kev;
  };

  struct View {
    const AliasSlot* slots;
    const Band* bands;
    std::uint32_t count;

    SKIAGRAM_HD float sample(Random& random) const {
      const Band band = fast::load(bands + sample_alias(slots, count, random.word()));
      return band.low_kev + band.width_kev * random.uniform();
    }
  };

  // The bins ascend, and at least one has a positive weight.
  explicit Spectrum(std::vector<SpectrumBin> bins);

  // Those that hold photons, with weights that sum to 1.
  const std::vector<SpectrumBin>& bins() const { return bins_; }
  double lowest_kev() const { return bins_.front().low_kev; }
  double highest_kev() const { return bins_.back().high_kev; }
  double mean_kev() const;

  View view(Mirror& mirror) const {
    return {mirror(slots_), mirror(bands_), static_cast<std::uint32_t>(bands_.size())};
  }

 private:
  std::vector<SpectrumBin> bins_;
  std::vector<AliasSlot> slots_;
  std::vector<Band> bands_;
};

}  // namespace skiagram
