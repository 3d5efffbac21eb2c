#pragma once

#include <cstdint>
#include <vector>

#include "engine/geometry/geometry.hpp"
#include "engine/materials/interaction_tables.hpp"

namespace skiagram {

// Upper bounds on attenuation, by zone and energy. Zones are boxes of cells, fitted round whatever is
// dense, so that an implant slows only the photons that come near it and air is crossed in a stride.
class Majorants {
 public:
  struct alignas(8) Zone {
    std::uint32_t x_and_y;    // a byte each: first x, end x, first y, end y
    std::uint32_t z_and_row;  // first z, end z, then two bytes for the row of bounds
  };

  struct View {
    const std::uint16_t* zone_of_cell;
    const Zone* zones;
    const float* bounds;  // in 1/mm, by row and energy bin
    std::uint32_t bins;
    Vec3f cell_mm;

    SKIAGRAM_HD Zone zone_at(std::uint32_t cell) const {
      return fast::load(zones + fast::load<fast::Reads::at_random>(zone_of_cell + cell));
    }

    SKIAGRAM_HD float majorant(Zone zone, std::uint32_t bin) const {
      return fast::load(bounds + ((zone.z_and_row >> 16) * bins + bin));
    }

    // The zone's corner that a photon flies towards.
    SKIAGRAM_HD Vec3f far_corner(Zone zone, Vec3f direction) const {
      const auto side = [](std::uint32_t word, std::uint32_t end_byte, float heading) {
        return fast::byte_as_float(word, end_byte - (fast::bits_of(heading) >> 31));
      };
      return Vec3f{side(zone.x_and_y, 1, direction.x), side(zone.x_and_y, 3, direction.y),
                   side(zone.z_and_row, 1, direction.z)} *
             cell_mm;
    }
  };

  // The zones are fitted for photons of `typical_kev`, and are valid at every energy.
  Majorants(const CellGrid& grid, const InteractionTables& tables, float typical_kev);

  View view(Mirror& mirror) const {
    return {mirror(zone_of_cell_), mirror(zones_), mirror(bounds_), bins_, cell_mm_};
  }

 private:
  std::uint32_t bins_;
  Vec3f cell_mm_;
  std::vector<std::uint16_t> zone_of_cell_;
  std::vector<Zone> zones_;
  std::vector<float> bounds_;
};

}  // namespace skiagram
