#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/core/frame.hpp"

namespace skiagram {

using Face = std::array<std::uint32_t, 3>;

// As a file gives them: corners may repeat, and faces may be wound either way.
struct Faces {
  std::vector<Vec3> corners;
  std::vector<Face> faces;
};

// Faces that share their corners, which are scaled to the cube [-1, 1]^3.
struct JoinedFaces {
  std::vector<Vec3f> corners;
  std::vector<Face> faces;  // without those of no area, and wound alike within a shell
  std::vector<std::uint32_t> shell_of_face;
  std::uint32_t shells = 0;
  std::vector<std::array<std::uint32_t, 2>> open_edges;
};

// Corners count as one if they are within a ten-millionth of the box or, at an open edge, a
// hundred-thousandth.
JoinedFaces joined(const Faces& given, const Frame& to_cube);

// Groups of things that are linked, each of which may be the reverse of another.
class Links {
 public:
  explicit Links(std::size_t count);

  void link(std::uint32_t a, std::uint32_t b, bool is_reversed = false);

  // The thing's group, and whether it is the reverse of the one that names the group.
  std::pair<std::uint32_t, bool> group_of(std::uint32_t thing);

 private:
  std::vector<std::uint32_t> parent_;
  std::vector<bool> is_reversed_;
};

}  // namespace skiagram
