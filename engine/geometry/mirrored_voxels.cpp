#include "engine/geometry/mirrored_voxels.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <array>

namespace skiagram {
namespace {

using Renumbering = std::array<std::uint8_t, 256>;

// A card reads whole words.
Allocation room_for(const Device& card, std::size_t bytes) {
  return {card, (bytes + 3) / 4 * 4};
}

Allocation packed(const Device& card, const std::vector<std::uint8_t>& codes, const Renumbering& numbers) {
  // A piece at a time, so that the host needs no second copy.
  constexpr std::size_t kPiece = 1 << 24;
  const std::size_t bytes = (codes.size() + 1) / 2;
  Allocation all = room_for(card, bytes);
  std::vector<std::uint8_t> piece(std::min(kPiece, bytes));
  for (std::size_t first = 0; first < bytes; first += kPiece) {
    const std::size_t count = std::min(kPiece, bytes - first);
    using Range = tbb::blocked_range<std::size_t>;
    tbb::parallel_for(Range(0, count, 1 << 16), [&](const Range& range) {
      const std::uint8_t* source = codes.data() + 2 * first;
      const std::size_t last = codes.size() - 1 - 2 * first;
      std::uint8_t* target = piece.data();
      for (std::size_t i = range.begin(), end = range.end(); i < end; ++i)
        target[i] = static_cast<std::uint8_t>(numbers[source[2 * i]] |
                                              numbers[source[std::min(2 * i + 1, last)]] << 4);
    });
    all.write(piece.data(), first, count);
  }
  return all;
}

}  // namespace

Geometry::Voxels mirrored_voxels(const Piece& piece, Mirror& mirror) {
  const VoxelVolume& volume = *piece.volume;
  if (!mirror.copies()) {
    mirror(volume.bytes);
    return {volume.codes(), mirror(piece.matter), volume.size};
  }
  Renumbering numbers{};
  std::vector<Matter> in_use;
  for (std::size_t code = 0; code < volume.palette.size() && !volume.wide(); ++code) {
    if (volume.palette[code].voxels == 0) continue;
    numbers.at(code) = static_cast<std::uint8_t>(in_use.size());
    in_use.push_back(piece.matter[code]);
  }
  if (!in_use.empty() && in_use.size() <= 16) {
    const std::uint8_t* bytes =
        mirror.recoded(volume.bytes, [&](const Device& card) { return packed(card, volume.bytes, numbers); });
    return {VoxelCodes::of(bytes, 4), mirror.own(in_use), volume.size};
  }
  const std::uint8_t* bytes = mirror.recoded(volume.bytes, [&](const Device& card) {
    Allocation copy = room_for(card, volume.bytes.size());
    copy.write(volume.bytes.data(), 0, volume.bytes.size());
    return copy;
  });
  return {VoxelCodes::of(bytes, volume.codes().bits), mirror(piece.matter), volume.size};
}

}  // namespace skiagram
