#pragma once

#include <cstdint>
#include <vector>

#include "engine/core/random.hpp"
#include "engine/materials/attenuation_table.hpp"

namespace skiagram {

enum class Scatter : std::uint8_t { compton, rayleigh };

// The cross section per unit versine (1 - cos), up to a factor that depends on energy alone.
double angular_density(const Substance& substance, Scatter process, double kev, double versine);

// Inverse cumulative distributions of the scattering angle, at 16 energies to the octave. Both processes
// are sampled by the same few instructions, with no rejection.
//
// Each half of a distribution is indexed by the square root of the probability beyond, which gives the
// forward peak and the far tail fine pieces.
class AngleTable {
 public:
  static constexpr int kKeyShift = 19;
  static constexpr std::uint32_t kPiecesPerHalf = 64;
  static constexpr std::uint32_t kPiecesPerRow = 2 * kPiecesPerHalf;
  static constexpr std::uint32_t kDensitySteps = 256;  // even in the fourth root of the versine

  // A rational curve through a piece's ends and middle; it is monotonic for any positive bend.
  struct alignas(16) Piece {
    float start;
    float span;
    float bend;

    SKIAGRAM_HD float operator()(float t) const {
      return start + span * t * fast::reciprocal(t + bend * (1 - t));
    }
  };

  struct View {
    const Piece* pieces;
    const float* densities;
    std::uint32_t first_key;
    std::uint32_t energies;

    SKIAGRAM_HD float sample_versine(Scatter process, std::uint32_t material, float kev,
                                     Random& random) const {
      const std::uint32_t word = random.word();
      const std::uint32_t row = row_near(process, material, kev, word);
      const std::uint32_t half = word & 1U;
      const float place = std::sqrt(random.uniform()) * kPiecesPerHalf;
      const std::uint32_t piece = fast::clamped_index(place, kPiecesPerHalf);
      const Piece curve =
          fast::load<fast::Reads::at_random>(pieces + (row * kPiecesPerRow + half * kPiecesPerHalf + piece));
      return fast::clamp(curve(place - static_cast<float>(piece)), 0.0F, 2.0F);
    }

    // The probability per unit versine with which sample_versine gives this one, on average over `word`.
    SKIAGRAM_HD float density(Scatter process, std::uint32_t material, float kev, float versine,
                              std::uint32_t word) const {
      const float place = std::sqrt(std::sqrt(versine / 2)) * kDensitySteps;
      const std::uint32_t step = fast::clamped_index(place, kDensitySteps);
      const float* pair = densities + (row_near(process, material, kev, word) * (kDensitySteps + 1) + step);
      const float below = fast::load<fast::Reads::now_and_then>(pair);
      return below +
             (fast::load<fast::Reads::now_and_then>(pair + 1) - below) * (place - static_cast<float>(step));
    }

    // Adding random bits below the key picks between the two nearest energies, in proportion.
    SKIAGRAM_HD std::uint32_t row_near(Scatter process, std::uint32_t material, float kev,
                                       std::uint32_t word) const {
      const std::uint32_t key = (fast::bits_of(kev) + (word >> (32 - kKeyShift))) >> kKeyShift;
      return (material * 2 + static_cast<std::uint32_t>(process)) * energies + key - first_key;
    }
  };

  AngleTable(const Substances& substances, double lowest_kev, double highest_kev);

  View view(Mirror& mirror) const { return {mirror(pieces_), mirror(densities_), first_key_, energies_}; }

 private:
  std::uint32_t first_key_;
  std::uint32_t energies_;
  std::vector<Piece> pieces_;
  std::vector<float> densities_;
};

}  // namespace skiagram
