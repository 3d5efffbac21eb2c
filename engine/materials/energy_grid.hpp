#pragma once

#include <cstdint>
#include <vector>

#include "engine/core/fast_math.hpp"
#include "engine/device/mirror.hpp"

namespace skiagram {

// Energy bins that all materials share: 64 to the octave, cut again at every absorption edge so that no
// bin straddles one. A float's leading bits name the uncut bin, with no search and no logarithm.
class EnergyGrid {
 public:
  static constexpr int kKeyShift = 17;

  struct alignas(8) Cell {
    std::uint32_t first_bin;
    float first_end_kev;
  };

  struct View {
    const Cell* cells;
    const float* bounds_kev;
    std::uint32_t first_key;
    float lowest_kev;  // a photon below this is absorbed on the spot
    float highest_kev;

    SKIAGRAM_HD std::uint32_t bin_of(float kev) const {
      const Cell cell = fast::load(cells + ((fast::bits_of(kev) >> kKeyShift) - first_key));
      std::uint32_t bin = cell.first_bin;
      for (float end = cell.first_end_kev; kev >= end;) end = fast::load(bounds_kev + ++bin + 1);
      return bin;
    }
  };

  EnergyGrid(double lowest_kev, double highest_kev, const std::vector<double>& edges_kev);

  std::size_t bins() const { return bounds_kev_.size() - 1; }
  double low_kev(std::size_t bin) const { return bounds_kev_[bin]; }
  double high_kev(std::size_t bin) const { return std::min(bounds_kev_[bin + 1], highest_kev_); }
  View view(Mirror& mirror) const;

 private:
  float highest_kev_;
  std::vector<float> bounds_kev_;  // the last is infinite, so that the highest energy has a bin
  std::vector<Cell> cells_;
};

// The lowest energy whose leading bits, after dropping `shift`, are `key`.
float energy_of_key(std::uint32_t key, int shift);

}  // namespace skiagram
