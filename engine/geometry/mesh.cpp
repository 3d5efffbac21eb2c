#include "engine/geometry/mesh.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <numeric>

#include "engine/core/random.hpp"
#include "engine/geometry/mesh_hierarchy.hpp"

namespace skiagram {
namespace {

struct Shell {
  Bounds bounds;
  double volume = 0;  // negative if it faces inwards
  std::vector<std::uint32_t> triangles;
};

std::vector<Shell> survey(const std::vector<Triangle>& triangles, const std::vector<std::uint32_t>& shell_of,
                          std::size_t count) {
  std::vector<Shell> shells(count);
  for (std::uint32_t number = 0; const auto& [a, b, c] : triangles) {
    Shell& shell = shells[shell_of[number]];
    for (const Vec3f corner : {a, b, c}) shell.bounds.include({corner.as<double>(), corner.as<double>()});
    shell.volume += dot(a.as<double>(), cross(b.as<double>(), c.as<double>())) / 6;
    shell.triangles.push_back(number++);
  }
  return shells;
}

bool surrounds(const Bounds& outer, const Bounds& inner) {
  return outer.overlaps({inner.low, inner.low}) && outer.overlaps({inner.high, inner.high}) &&
         outer.size() != inner.size();
}

}  // namespace

Mesh::Mesh(const Faces& given) : given_triangles_(given.faces.size()) {
  for (const Face& face : given.faces) {
    for (const std::uint32_t corner : face) bounds_.include({given.corners[corner], given.corners[corner]});
    volume_as_wound_ +=
        dot(given.corners[face[0]], cross(given.corners[face[1]], given.corners[face[2]])) / 6;
  }
  const JoinedFaces surface = joined(given, cube_to_file().inverse());
  shells_ = surface.shells;
  triangles_.reserve(surface.faces.size());
  for (const Face& face : surface.faces)
    triangles_.push_back({surface.corners[face[0]], surface.corners[face[1]], surface.corners[face[2]]});
  note_openings(surface);
  if (!is_closed()) return;

  MeshHierarchy hierarchy = build_hierarchy(triangles_);
  nodes_ = std::move(hierarchy.nodes);
  const std::vector<Triangle> unordered = triangles_;
  std::vector<std::uint32_t> shell_of(triangles_.size());
  for (std::size_t i = 0; const std::uint32_t number : hierarchy.order) {
    triangles_[i] = unordered[number];
    shell_of[i++] = surface.shell_of_face[number];
  }
  turn_outwards(shell_of);
}

Frame Mesh::cube_to_file() const {
  // A flat mesh still needs a frame that can be inverted.
  const double least = std::max(1e-6 * length(bounds_.size()), 1e-30);
  const Vec3 half = bounds_.size() / 2;
  return Frame::translation(bounds_.centre()) *
         Frame::scaling({std::max(half.x, least), std::max(half.y, least), std::max(half.z, least)});
}

void Mesh::note_openings(const JoinedFaces& surface) {
  Links rims(surface.corners.size());
  for (const auto& [a, b] : surface.open_edges) rims.link(a, b);
  std::map<std::uint32_t, Opening> by_rim;
  const Frame to_file = cube_to_file();
  for (const auto& [a, b] : surface.open_edges) {
    Opening& opening = by_rim[rims.group_of(a).first];
    ++opening.edges;
    for (const Vec3f end : open_edges_.emplace_back(std::array{surface.corners[a], surface.corners[b]}))
      opening.bounds.include({to_file.point(end.as<double>()), to_file.point(end.as<double>())});
  }
  for (const auto& [rim, opening] : by_rim) openings_.push_back(opening);
  std::ranges::stable_sort(openings_, std::greater{},
                           [](const Opening& opening) { return length(opening.bounds.size()); });
}

void Mesh::turn_outwards(const std::vector<std::uint32_t>& shell_of) {
  const std::vector<Shell> shells = survey(triangles_, shell_of, shells_);
  std::vector<std::uint32_t> depths(shells.size());
  std::atomic<bool> some_cross = false;
  tbb::parallel_for(std::size_t{0}, shells.size() > 1 ? shells.size() : 0, [&](std::size_t number) {
    const Shell& shell = shells[number];
    const std::size_t samples =
        std::min(shell.triangles.size(), std::max<std::size_t>(8, 100'000 / shells.size()));
    std::map<std::uint32_t, std::size_t> held_by;
    for (std::size_t i = 0; i < samples; ++i) {
      const auto& [a, b, c] = triangles_[shell.triangles[i * shell.triangles.size() / samples]];
      std::map<std::uint32_t, int> windings;
      view().cross_along_x((a + b + c) / 3,
                           [&](std::uint32_t triangle, int turn) { windings[shell_of[triangle]] += turn; });
      for (const auto& [other, winding] : windings) {
        if (other != number && winding != 0) ++held_by[other];
      }
    }
    for (const auto& [other, held] : held_by) {
      const bool is_within = held == samples && surrounds(shells[other].bounds, shell.bounds);
      depths[number] += is_within ? 1 : 0;
      if (!is_within) some_cross = true;
    }
  });
  for (std::size_t number = 0; const Shell& shell : shells) {
    const bool is_cavity = depths[number++] % 2 == 1;
    cube_volume_ += std::abs(shell.volume) * (is_cavity ? -1 : 1);
    if (is_cavity == (shell.volume < 0)) continue;
    for (const std::uint32_t triangle : shell.triangles)
      std::swap(triangles_[triangle].b, triangles_[triangle].c);
  }
  if (some_cross) cube_volume_ = sampled_cube_volume();
}

// The mean length inside, along rays that cover the cube evenly.
double Mesh::sampled_cube_volume() const {
  std::vector<double> lengths(1 << 18);
  tbb::parallel_for(std::uint32_t{0}, static_cast<std::uint32_t>(lengths.size()), [&](std::uint32_t i) {
    Vec3f start = quasi_random_point(i) * 2 - Vec3f{1, 1, 1};
    start.x = -2;
    std::vector<std::pair<double, int>> crossings;
    view().cross_along_x(start, [&](std::uint32_t number, int turn) {
      const auto& [a, b, c] = triangles_[number];
      const Vec3 normal = cross((b - a).as<double>(), (c - a).as<double>());
      crossings.emplace_back(std::fmin(std::fmax(dot((a - start).as<double>(), normal) / normal.x, 1), 3),
                             turn);
    });
    std::ranges::sort(crossings);
    int winding = 0;
    for (std::size_t next = 1; next < crossings.size(); ++next) {
      winding += crossings[next - 1].second;
      if (winding != 0) lengths[i] += crossings[next].first - crossings[next - 1].first;
    }
  });
  return 4 * std::reduce(lengths.begin(), lengths.end()) / static_cast<double>(lengths.size());
}

bool Mesh::may_cut(const Bounds& box) const {
  bool is_cut = false;
  view().walk(
      [&](Vec3f low, Vec3f high) { return !is_cut && box.overlaps({low.as<double>(), high.as<double>()}); },
      [&](std::uint32_t number) {
        const auto& [a, b, c] = triangles_[number];
        const Vec3 normal = cross((b - a).as<double>(), (c - a).as<double>());
        is_cut = is_cut || std::abs(dot(normal, box.centre() - a.as<double>())) <=
                               dot(absolute(normal), box.size() / 2);
      });
  return is_cut;
}

}  // namespace skiagram
