#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/core/frame.hpp"

namespace skiagram {

// A voxel holds a code of one or two bytes, which indexes the palette.
struct VoxelCodes {
  const std::uint8_t* bytes;
  bool wide;

  template <bool kScattered>
  SKIAGRAM_HD std::uint32_t read(std::uint64_t voxel) const {
    return wide ? fast::load<kScattered>(reinterpret_cast<const std::uint16_t*>(bytes) + voxel)
                : fast::load<kScattered>(bytes + voxel);
  }

  SKIAGRAM_HD std::uint32_t operator[](std::uint64_t voxel) const { return read<true>(voxel); }
};

struct VoxelVolume {
  static constexpr std::uint32_t kLongestSide = 65535;

  struct Kind {
    std::uint32_t label = 0;  // indexes the body's list of materials
    float density = 0;        // g/cm3; 0 takes the material's
    std::uint64_t voxels = 0;
    float ct_number = 0;  // in a CT, where it stands in for a label with no material
  };

  // Where the volume lies in the coordinates of the image that it came from.
  struct Place {
    Frame frame;        // the unit axes of the voxels, and the centre of them all
    Frame stored_axes;  // as the file orders its voxels

    bool operator==(const Place&) const = default;
  };

  Index3 size;
  Vec3 spacing_mm;
  std::vector<Kind> palette;
  std::vector<std::uint8_t> bytes;  // x fastest
  std::optional<Place> place;

  // One byte a voxel, each the label itself.
  static VoxelVolume from_labels(Index3 size, Vec3 spacing_mm, std::vector<std::uint8_t> labels);

  // Fills in each kind's count. False if a voxel's code is beyond the palette.
  bool count_voxels();

  void set_code(std::uint64_t voxel, std::uint32_t code) {
    bytes[wide() ? 2 * voxel : voxel] = static_cast<std::uint8_t>(code);
    if (wide()) bytes[2 * voxel + 1] = static_cast<std::uint8_t>(code >> 8);
  }

  // Of the voxel nearest to a point in voxel coordinates.
  const Kind& kind_at(Vec3 at) const {
    for (int axis = 0; axis < 3; ++axis) at[axis] = std::clamp(at[axis], 0.0, size[axis] - 0.5);
    return palette[codes()[flat_index(at.as<std::uint32_t>(), size)]];
  }

  bool wide() const { return palette.size() > 256; }
  VoxelCodes codes() const { return {bytes.data(), wide()}; }
  Vec3 extent_mm() const { return size.as<double>() * spacing_mm; }
};

}  // namespace skiagram
