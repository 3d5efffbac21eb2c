#pragma once

#include <cstdint>

#include "engine/geometry/geometry.hpp"
#include "engine/photon/image_class.hpp"
#include "engine/tally/estimate.hpp"
#include "engine/tally/fixed_point.hpp"

// Where photons leave their energy. Every score is a share of the highest source energy.
namespace skiagram {

struct ImageScorer {
  Counter* moments;  // by layer, class and pixel
  std::uint64_t pixels;
  Counter* events;  // the moments of each photon's whole signal, by class and group; null for an ideal sensor

  SKIAGRAM_HD void score(std::uint32_t layer, ImageClass image_class, std::uint32_t pixel, float share,
                         float dither) const {
    add_moments(
        moments + 2 * ((layer * kImageClasses + static_cast<std::uint32_t>(image_class)) * pixels + pixel),
        share, dither);
  }

  SKIAGRAM_HD void score_event(std::uint32_t group, ImageClass image_class, float share, float dither) const {
    if (events != nullptr)
      add_moments(events + std::size_t{2} * (static_cast<std::uint32_t>(image_class) * kGroups + group),
                  share, dither);
  }
};

struct SpectrumScorer {
  static constexpr std::uint32_t kBins = 120;
  static constexpr std::uint32_t kCopies = 64;  // so that threads seldom meet at one counter

  Counter* counts;  // by copy, primary or not, and bin; null when off

  SKIAGRAM_HD void score(std::uint32_t group, ImageClass image_class, float share) const {
    if (counts == nullptr) return;
    const std::uint32_t row = group % kCopies * 2 + (image_class == ImageClass::primary ? 0 : 1);
    atomic_add(counts + (row * kBins + fast::clamped_index(share * kBins, kBins)), 1);
  }
};

// A history's deposits in the voxel it is in, held back so that their sum is what gets squared.
struct HeldDose {
  std::uint64_t voxel = 0;
  float share = 0;
};

struct DoseScorer {
  // These bins come after the regions.
  enum Ledger : std::uint8_t { emitted, escaped, glandular, ledger_bins };

  Counter* by_region;  // by group, then region; null when off
  std::uint32_t regions;
  bool keeps_balance;

  Counter* by_voxel;      // null when off
  Counter* odd_by_voxel;  // what the odd histories leave, for a skin map; otherwise null
  bool grouped;           // by group, then voxel; otherwise a pair of moments for each voxel
  FrameF to_voxels;
  Index3 first_voxel;
  Index3 size;

  SKIAGRAM_HD void enter(Ledger entry, std::uint32_t group, float share, float dither) const {
    add_score(by_region + (group * (regions + ledger_bins) + regions + entry), share, dither);
  }

  template <bool kWithOdd>
  SKIAGRAM_HD void deposit(Vec3f point, std::uint32_t region, std::uint32_t group, float share, float dither,
                           HeldDose& held) const {
    if (by_region != nullptr)
      add_score(by_region + (group * (regions + ledger_bins) + region), share, dither);
    if (by_voxel == nullptr || region == Matter::kSurroundings) return;
    const Index3 at = floor_indices(to_voxels.point(point)) - first_voxel;
    if (!within(at, size)) return;
    const std::uint64_t voxel = flat_index(at, size);
    if (voxel != held.voxel) release<kWithOdd>(group, dither, held);
    held = {voxel, held.share + share};
  }

  template <bool kWithOdd>
  SKIAGRAM_HD void release(std::uint32_t group, float dither, HeldDose& held) const {
    if (held.share == 0) return;
    if (grouped) {
      add_score(by_voxel + group * element_count(size) + held.voxel, held.share, dither);
    } else {
      add_moments(by_voxel + 2 * held.voxel, held.share, dither);
    }
    if (kWithOdd && odd_by_voxel != nullptr && group % 2 == 1)
      add_score(odd_by_voxel + held.voxel, held.share, dither);
    held.share = 0;
  }
};

}  // namespace skiagram
