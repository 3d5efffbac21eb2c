#pragma once

#include <array>
#include <vector>

#include "engine/device/mirror.hpp"
#include "engine/geometry/mesh_topology.hpp"
#include "engine/geometry/mesh_view.hpp"

namespace skiagram {

// A surface of triangles, in the unit of its file. A shell that lies within another is a cavity, one within
// that is solid again, and shells that cross make one body.
class Mesh {
 public:
  static constexpr std::size_t kMostTriangles = 50'000'000;

  // A gap in the surface.
  struct Opening {
    Bounds bounds;
    std::size_t edges = 0;
  };

  // There must be faces.
  explicit Mesh(const Faces& given);

  std::size_t given_triangles() const { return given_triangles_; }
  std::uint32_t shells() const { return shells_; }
  const Bounds& bounds() const { return bounds_; }

  // From the cube that its triangles are scaled to.
  Frame cube_to_file() const;
  const std::vector<Triangle>& triangles() const { return triangles_; }

  bool is_closed() const { return open_edges_.empty() && !triangles_.empty(); }
  const std::vector<std::array<Vec3f, 2>>& open_edges() const { return open_edges_; }
  const std::vector<Opening>& openings() const { return openings_; }  // the largest first

  // The rest needs a closed mesh.
  // By the divergence theorem on the faces as the file winds them, which is the volume only if it does so
  // rightly.
  double volume_as_wound() const { return volume_as_wound_; }
  double cube_volume() const { return cube_volume_; }
  double volume() const { return cube_volume_ * cube_to_file().determinant(); }

  MeshView view() const {
    return {nodes_.data(), triangles_.data(), static_cast<std::uint32_t>(nodes_.size())};
  }
  MeshView view(Mirror& mirror) const { return {mirror(nodes_), mirror(triangles_), view().node_count}; }

  // Whether a triangle may pass through a box in the cube.
  bool may_cut(const Bounds& box) const;

 private:
  void note_openings(const JoinedFaces& surface);
  void turn_outwards(const std::vector<std::uint32_t>& shell_of);
  double sampled_cube_volume() const;

  std::size_t given_triangles_;
  std::uint32_t shells_ = 0;
  Bounds bounds_;
  std::vector<Triangle> triangles_;
  std::vector<MeshNode> nodes_;
  std::vector<std::array<Vec3f, 2>> open_edges_;
  std::vector<Opening> openings_;
  double cube_volume_ = 0;
  double volume_as_wound_ = 0;
};

}  // namespace skiagram
