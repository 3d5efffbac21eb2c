#pragma once

#include <array>

#include "engine/materials/interaction_tables.hpp"
#include "engine/photon/detector/anti_scatter_grid.hpp"
#include "engine/photon/image_class.hpp"
#include "engine/project/scanner.hpp"

namespace skiagram {

// A photon at the detector's front, as transport leaves it.
struct alignas(16) Contact {
  Vec3f direction;
  float kev;
  Random random;
  float x;
  float y;
  float phase;
  float weight;  // of a probe
  std::uint16_t group;
  ImageClass image_class;
};

// The same, as the sensor sees it.
struct Arrival {
  Vec3f direction;  // in the panel's local axes: across, inwards, up
  float kev;
  Random random;
  float x;
  float y;
  std::uint32_t bin;
  std::uint16_t group;
  ImageClass image_class;
};

// All that lies on and in a detector's front. sensing.hpp follows photons through it.
struct SensorLayer {
  SensorKind kind;
  float share_per_signal;  // a signal is keV, or counts

  AntiScatterGrid grid;
  Attenuator cover;
  float cover_mm;
  float cover_transmission;

  Attenuator layer;
  float thickness_mm;
  float blur_sigma_mm;
  float gain_log_sigma;
  float resolution_sigma_kev;
  std::uint32_t threshold_count;
  std::array<float, Sensor::kMostThresholds> thresholds_kev;

  // MC-GPU's one line.
  float k_edge_kev;
  float k_line_kev;
  float k_yield;
  float k_free_path_mm;

  SKIAGRAM_HD bool is_ideal() const { return kind == SensorKind::ideal; }
  SKIAGRAM_HD std::uint32_t layers() const { return threshold_count > 1 ? 1 + threshold_count : 1; }

  // The chance of passing the grid and the cover.
  SKIAGRAM_HD float transmission(const AttenuationTable::View& table, const Arrival& a) const {
    const float covered =
        cover_mm > 0 ? fast::exp(-cover.per_mm(table, a.bin, a.kev) * cover_mm / a.direction.y) : 1;
    return cover_transmission * covered * grid.transmission(table, a.bin, a.kev, a.x, a.y, a.direction);
  }

  // The chance of interacting in the layer, once there.
  SKIAGRAM_HD float interaction_chance(const AttenuationTable::View& table, const Arrival& a) const {
    return is_ideal() ? 1 : -std::expm1(-layer.per_mm(table, a.bin, a.kev) * thickness_mm / a.direction.y);
  }

  // Of giving any signal at all.
  SKIAGRAM_HD float chance(const AttenuationTable::View& table, const Arrival& a) const {
    return transmission(table, a) * interaction_chance(table, a);
  }
};

}  // namespace skiagram
