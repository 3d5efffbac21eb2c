#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "engine/geometry/mesh_topology.hpp"

// Each takes the whole of a file, and throws InputError. Their faces may name corners that do not exist.
namespace skiagram {

Faces parse_stl(const std::filesystem::path& file, std::string_view bytes);
Faces parse_obj(const std::filesystem::path& file, std::string_view text);
Faces parse_ply(const std::filesystem::path& file, std::string_view bytes);

// As a fan. The triangles of a concave polygon overlap, but their windings still add up to its own.
inline void add_polygon(std::span<const std::uint32_t> corners, Faces& mesh) {
  for (std::size_t i = 2; i < corners.size(); ++i)
    mesh.faces.push_back({corners[0], corners[i - 1], corners[i]});
}

}  // namespace skiagram
