#pragma once

#include "engine/geometry/majorants.hpp"
#include "engine/photon/detector/detector.hpp"
#include "engine/photon/detector/sensor_layer.hpp"
#include "engine/photon/glandular_shares.hpp"
#include "engine/photon/mean_deposits.hpp"
#include "engine/photon/meters.hpp"
#include "engine/photon/scoring.hpp"
#include "engine/photon/source/beam.hpp"
#include "engine/photon/source/emitter.hpp"

namespace skiagram {

// The surrounding medium ends at a sphere round the source, the detector and the bodies.
struct World {
  Vec3f centre;
  float radius;

  SKIAGRAM_HD float distance_to_edge(Vec3f origin, Vec3f direction) const {
    const Vec3f offset = origin - centre;
    const float along = dot(offset, direction);
    return std::sqrt(fast::max(along * along + radius * radius - dot(offset, offset), 0.0F)) - along;
  }
};

// A run of consecutive histories of one view, with all that they read and write. It is passed to a kernel
// by value.
struct Batch {
  static constexpr std::uint32_t kMostHistories = 1U << 31;

  std::uint64_t seed;
  std::uint32_t view;
  std::uint64_t first_history;
  std::uint32_t histories;
  const std::uint32_t* order;  // in which to start them, counted from the first; null for their own
  std::uint64_t dose_bytes;    // of the tallies, which are reached at random

  Emitter::View emitter;
  Beam beam;
  Detector detector;
  SensorLayer sensor;
  Geometry::View geometry;
  Majorants::View majorants;
  InteractionTables::View tables;
  bool has_fluorescence;
  World world;

  float share_per_kev;
  ImageScorer image;
  SpectrumScorer detected;
  DoseScorer dose;
  MeanDeposits::View mean_deposits;
  GlandularShares::View glandular;
  Meters::View meters;

  SKIAGRAM_HD void tally_spectrum(std::uint32_t group, ImageClass image_class, float kev) const {
    detected.score(group, image_class, kev * share_per_kev);
  }

  // Whether it needs more than a still, even point source, a centred field and an ideal flat panel.
  bool needs_scanner() const {
    return emitter.lattice.nodes() > 1 || beam.spot.width > 0 || beam.spot.height > 0 ||
           beam.motion.half_turns > 0 || beam.collimator.aperture != Aperture::centred ||
           detector.surface.radius > 0 || !sensor.is_ideal() || sensor.grid.stops_across ||
           sensor.grid.stops_up || glandular.shares != nullptr || meters.count > 0 ||
           dose.odd_by_voxel != nullptr;
  }
};

}  // namespace skiagram
