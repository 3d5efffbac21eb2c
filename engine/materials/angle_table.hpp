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
    std::uint32_t first_key;
    std::uint32_t energies;

    SKIAGRAM_HD float sample_versine(Scatter process, std::uint32_t material, float kev,
                                     Random& random) const {
      // Adding random bits below the key picks between the two nearest energies, in proportion.
      const std::uint32_t word = random.word();
      const std::uint32_t energy =
          ((fast::bits_of(kev) + (word >> (32 - kKeyShift))) >> kKeyShift) - first_key;
      const std::uint32_t half = (word >> (31 - kKeyShift)) & 1U;
      const std::uint32_t row = (material * 2 + static_cast<std::uint32_t>(process)) * energies + energy;
      const float place = std::sqrt(random.uniform()) * kPiecesPerHalf;
      const std::uint32_t piece = fast::clamped_index(place, kPiecesPerHalf);
      const Piece curve = fast::load(pieces + (row * kPiecesPerRow + half * kPiecesPerHalf + piece));
      return fast::clamp(curve(place - static_cast<float>(piece)), 0.0F, 2.0F);
    }

    // The probability per unit versine with which sample_versine gives this one.
    SKIAGRAM_HD float density(Scatter process, std::uint32_t material, float kev, float versine) const {
      const std::uint32_t bits = fast::bits_of(kev);
      const Piece* row = pieces + ((material * 2 + static_cast<std::uint32_t>(process)) * energies +
                                   (bits >> kKeyShift) - first_key) *
                                      kPiecesPerRow;
      const float upper_share = static_cast<float>(bits & ((1U << kKeyShift) - 1)) / (1U << kKeyShift);
      return (1 - upper_share) * density_in(row, versine) +
             upper_share * density_in(row + kPiecesPerRow, versine);
    }

    SKIAGRAM_HD static float density_in(const Piece* row, float versine) {
      const bool descends = versine > fast::load(row + kPiecesPerHalf - 1)(1);
      const Piece* half = descends ? row + kPiecesPerHalf : row;
      std::uint32_t piece = 0;
      for (std::uint32_t step = kPiecesPerHalf / 2; step > 0; step /= 2) {
        if ((versine < fast::load(&half[piece + step].start)) == descends) piece += step;
      }
      const Piece curve = fast::load(half + piece);
      const float y = fast::clamp((versine - curve.start) / curve.span, 0.0F, 1.0F);
      const float t = curve.bend * y / (1 - y + curve.bend * y);
      const float denominator = t + curve.bend * (1 - t);
      const float slope = std::abs(curve.span) * curve.bend / (denominator * denominator);
      return (static_cast<float>(piece) + t) / (kPiecesPerHalf * kPiecesPerHalf * slope + 1e-20F);
    }
  };

  AngleTable(const Substances& substances, double lowest_kev, double highest_kev);

  View view(Mirror& mirror) const { return {mirror(pieces_), first_key_, energies_}; }

 private:
  std::uint32_t first_key_;
  std::uint32_t energies_;
  std::vector<Piece> pieces_;
};

}  // namespace skiagram
