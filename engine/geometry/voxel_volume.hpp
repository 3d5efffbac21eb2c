#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "engine/core/frame.hpp"

namespace skiagram {

// A voxel holds a code, which indexes the palette. It has 8 or 16 bits, or on a card perhaps 4.
struct VoxelCodes {
  const std::uint8_t* bytes;
  std::uint32_t bits;
  std::uint32_t per_word_log2;
  std::uint32_t mask;

  static VoxelCodes of(const std::uint8_t* bytes, std::uint32_t bits) {
    return {bytes, bits, static_cast<std::uint32_t>(std::countr_zero(32 / bits)), (1U << bits) - 1};
  }

  template <fast::Reads kReads, class Index>
  SKIAGRAM_HD std::uint32_t read(Index voxel) const {
#ifdef __CUDA_ARCH__
    const std::uint32_t word =
        fast::load<kReads>(reinterpret_cast<const std::uint32_t*>(bytes) + (voxel >> per_word_log2));
    return __funnelshift_r(word, 0, static_cast<std::uint32_t>(voxel) * bits) & mask;
#else
    return bits == 16 ? reinterpret_cast<const std::uint16_t*>(bytes)[voxel] : bytes[voxel];
#endif
  }

  template <class Index>
  SKIAGRAM_HD std::uint32_t operator[](Index voxel) const {
    return read<fast::Reads::at_random>(voxel);
  }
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
  VoxelCodes codes() const { return VoxelCodes::of(bytes.data(), wide() ? 16 : 8); }

  Vec3 extent_mm() const { return size.as<double>() * spacing_mm; }
};

}  // namespace skiagram
