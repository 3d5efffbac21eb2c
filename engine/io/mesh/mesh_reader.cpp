#include "engine/io/mesh/mesh_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/errors.hpp"
#include "engine/device/discovery.hpp"
#include "engine/io/mesh/mesh_formats.hpp"
#include "engine/project/file_kind.hpp"

namespace skiagram {
namespace {

Faces parse(const std::filesystem::path& file, const ReadWatcher& watcher) {
  if (kind_named(file) != FileKind::mesh)
    throw InputError::in_file(file, 0,
                              "This is not a mesh of a known format. Name an .stl, .obj or .ply file.");
  // A mesh takes several times its file's size to prepare.
  const std::string all = read_bytes(file, host_memory_bytes() / 8, watcher);
  const std::string_view bytes =
      std::string_view(all).substr(all.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  if (ending_of(file) == ".stl") return parse_stl(file, bytes);
  return ending_of(file) == ".obj" ? parse_obj(file, bytes) : parse_ply(file, bytes);
}

}  // namespace

Mesh read_mesh(const std::filesystem::path& file, const ReadWatcher& watcher) {
  const Faces mesh = parse(file, watcher);
  if (mesh.faces.empty())
    throw InputError::in_file(file, 0,
                              "The file has no faces. Export a closed surface, and not points or curves.");
  if (mesh.faces.size() > Mesh::kMostTriangles)
    throw InputError::in_file(
        file, 0,
        fmt::format("The mesh has {} triangles, and the limit is 50 million. Decimate it.",
                    mesh.faces.size()));
  for (std::size_t number = 1; const Face& face : mesh.faces) {
    if (!std::ranges::all_of(face, [&](std::uint32_t corner) {
          return corner < mesh.corners.size() && length(mesh.corners[corner]) < 1e12;
        }))
      throw InputError::in_file(
          file, 0,
          fmt::format("Triangle {} has a corner that is missing or not a number. Export the mesh again.",
                      number));
    ++number;
  }
  return Mesh(mesh);
}

std::string fault_of(const Mesh& mesh) {
  if (mesh.open_edges().empty())
    return mesh.is_closed() && mesh.cube_volume() > 1e-7
               ? ""
               : "The mesh is flat, and encloses nothing. Give it a thickness.";
  const std::size_t count = mesh.openings().size();
  std::string text =
      fmt::format("The mesh is not closed, so it has no inside: {} edges lack a neighbour, round {}.",
                  mesh.open_edges().size(), count == 1 ? "one opening" : fmt::format("{} openings", count));
  for (std::size_t i = 0; i < std::min<std::size_t>(count, 3); ++i) {
    const Bounds& bounds = mesh.openings()[i].bounds;
    const Vec3 size = bounds.size();
    Vec3 centre = bounds.centre();
    for (int axis = 0; axis < 3; ++axis)
      centre[axis] = std::abs(centre[axis]) < 1e-6 * length(mesh.bounds().size()) ? 0 : centre[axis];
    text += fmt::format(" {} is {:.3g} across, at ({:.4g}, {:.4g}, {:.4g}).",
                        i > 0 ? "The next" : (count > 1 ? "The largest" : "It"),
                        std::max({size.x, size.y, size.z}), centre.x, centre.y, centre.z);
  }
  return text +
         " These are the file's own coordinates. Close the holes in a mesh editor, or export the part as a "
         "solid.";
}

}  // namespace skiagram
