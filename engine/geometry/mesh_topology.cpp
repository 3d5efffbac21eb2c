#include "engine/geometry/mesh_topology.hpp"

#include <tbb/parallel_sort.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <span>

namespace skiagram {
namespace {

struct HalfEdge {
  std::uint64_t ends;  // the lower corner in the high bits
  std::uint32_t face;
  bool rises;
};

std::vector<HalfEdge> half_edges(const std::vector<Face>& faces) {
  std::vector<HalfEdge> edges;
  edges.reserve(3 * faces.size());
  for (std::uint32_t number = 0; const Face& face : faces) {
    for (std::size_t i = 0; i < 3; ++i) {
      const auto [low, high] = std::minmax(face.at(i), face.at((i + 1) % 3));
      edges.push_back({std::uint64_t{low} << 32 | high, number, face.at(i) == low});
    }
    ++number;
  }
  tbb::parallel_sort(edges, [](const HalfEdge& a, const HalfEdge& b) {
    return std::pair{a.ends, a.face} < std::pair{b.ends, b.face};
  });
  return edges;
}

// Calls visit(halves) for each edge.
template <class Visit>
void for_each_edge(std::span<const HalfEdge> edges, Visit visit) {
  while (!edges.empty()) {
    std::size_t count = 1;
    while (count < edges.size() && edges[count].ends == edges[0].ends) ++count;
    visit(edges.first(count));
    edges = edges.subspan(count);
  }
}

// Those that as many faces do not run up as down.
std::vector<std::array<std::uint32_t, 2>> unbalanced(const std::vector<HalfEdge>& edges,
                                                     bool by_count_alone) {
  std::vector<std::array<std::uint32_t, 2>> found;
  for_each_edge(edges, [&](std::span<const HalfEdge> halves) {
    if (by_count_alone ? halves.size() % 2 != 0
                       : 2 * std::ranges::count(halves, true, &HalfEdge::rises) != std::ssize(halves))
      found.push_back(
          {static_cast<std::uint32_t>(halves[0].ends >> 32), static_cast<std::uint32_t>(halves[0].ends)});
  });
  return found;
}

std::vector<Face> renumbered(const std::vector<Face>& faces, const std::vector<std::uint32_t>& numbers) {
  std::vector<Face> kept;
  kept.reserve(faces.size());
  for (const Face& old : faces) {
    const Face face{numbers[old[0]], numbers[old[1]], numbers[old[2]]};
    if (face[0] != face[1] && face[1] != face[2] && face[2] != face[0]) kept.push_back(face);
  }
  return kept;
}

JoinedFaces welded(const Faces& given, const Frame& to_cube) {
  constexpr double kSteps = 1 << 23;
  std::vector<std::array<std::int32_t, 4>> places(given.corners.size());
  for (std::int32_t number = 0; const Vec3 corner : given.corners) {
    const auto step = [at = to_cube.point(corner)](int axis) {
      return static_cast<std::int32_t>(std::lrint(std::clamp(at[axis], -1.0, 1.0) * kSteps));
    };
    places[number] = {step(0), step(1), step(2), number};
    ++number;
  }
  tbb::parallel_sort(places);
  JoinedFaces surface;
  std::vector<std::uint32_t> numbers(places.size());
  for (const auto& [x, y, z, number] : places) {
    const Vec3f corner = (Vector3<std::int32_t>{x, y, z}.as<double>() / kSteps).as<float>();
    if (surface.corners.empty() || surface.corners.back() != corner) surface.corners.push_back(corner);
    numbers[number] = static_cast<std::uint32_t>(surface.corners.size() - 1);
  }
  surface.faces = renumbered(given.faces, numbers);
  return surface;
}

// Exporters round a corner differently from one face to the next.
void close_cracks(JoinedFaces& surface) {
  constexpr float kStepsPerUnit = 5e4F;
  std::vector<std::uint32_t> numbers(surface.corners.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  std::map<std::array<std::uint32_t, 3>, std::uint32_t> known;
  for (const auto& edge : surface.open_edges) {
    for (const std::uint32_t corner : edge) {
      const Index3 cell = ((surface.corners[corner] + Vec3f{2, 2, 2}) * kStepsPerUnit).as<std::uint32_t>();
      bool has_twin = false;
      for_each_index(cell - Index3{1, 1, 1}, cell + Index3{2, 2, 2}, [&](Index3 near) {
        const auto twin = known.find({near.x, near.y, near.z});
        if (!has_twin && twin != known.end())
          std::tie(numbers[corner], has_twin) = std::pair{twin->second, true};
      });
      if (!has_twin) known[{cell.x, cell.y, cell.z}] = corner;
    }
  }
  surface.faces = renumbered(surface.faces, numbers);
}

// Within each patch, the way that most of its faces have.
void wind_alike(std::vector<Face>& faces, const std::vector<HalfEdge>& edges) {
  Links patches(faces.size());
  for_each_edge(edges, [&](std::span<const HalfEdge> halves) {
    if (halves.size() == 2) patches.link(halves[0].face, halves[1].face, halves[0].rises == halves[1].rises);
  });
  std::vector<std::int32_t> votes(faces.size());
  for (std::uint32_t face = 0; face < faces.size(); ++face)
    votes[patches.group_of(face).first] += patches.group_of(face).second ? 1 : -1;
  for (std::uint32_t face = 0; face < faces.size(); ++face) {
    const auto [patch, is_reversed] = patches.group_of(face);
    if (is_reversed != (votes[patch] > 0)) std::swap(faces[face][1], faces[face][2]);
  }
}

void number_shells(JoinedFaces& surface, const std::vector<HalfEdge>& edges) {
  Links shells(surface.faces.size());
  for (std::size_t i = 1; i < edges.size(); ++i) {
    if (edges[i].ends == edges[i - 1].ends) shells.link(edges[i].face, edges[i - 1].face);
  }
  std::vector<std::uint32_t> numbers(surface.faces.size(), UINT32_MAX);
  for (std::uint32_t face = 0; face < surface.faces.size(); ++face) {
    std::uint32_t& number = numbers[shells.group_of(face).first];
    if (number == UINT32_MAX) number = surface.shells++;
    surface.shell_of_face.push_back(number);
  }
}

}  // namespace

Links::Links(std::size_t count) : parent_(count), is_reversed_(count) {
  std::iota(parent_.begin(), parent_.end(), 0);
}

void Links::link(std::uint32_t a, std::uint32_t b, bool is_reversed) {
  const auto [first, second] = std::minmax({group_of(a), group_of(b)});
  if (first.first == second.first) return;
  parent_[second.first] = first.first;
  is_reversed_[second.first] = is_reversed != (first.second != second.second);
}

std::pair<std::uint32_t, bool> Links::group_of(std::uint32_t thing) {
  bool is_reversed = false;
  for (; parent_[thing] != thing; thing = parent_[thing]) {
    is_reversed_[thing] = is_reversed_[thing] != is_reversed_[parent_[thing]];
    parent_[thing] = parent_[parent_[thing]];
    is_reversed = is_reversed != is_reversed_[thing];
  }
  return {thing, is_reversed};
}

JoinedFaces joined(const Faces& given, const Frame& to_cube) {
  JoinedFaces surface = welded(given, to_cube);
  std::vector<HalfEdge> edges = half_edges(surface.faces);
  const auto look_again = [&](bool by_count_alone) {
    edges = half_edges(surface.faces);
    surface.open_edges = unbalanced(edges, by_count_alone);
  };
  surface.open_edges = unbalanced(edges, true);
  if (!surface.open_edges.empty()) {
    close_cracks(surface);
    look_again(true);
  }
  if (surface.open_edges.empty() && !unbalanced(edges, false).empty()) {
    wind_alike(surface.faces, edges);
    look_again(false);
  }
  number_shells(surface, edges);
  return surface;
}

}  // namespace skiagram
