#pragma once

#include <filesystem>
#include <string>

#include "engine/core/errors.hpp"
#include "engine/geometry/mesh.hpp"
#include "engine/io/input_file.hpp"

namespace skiagram {

// STL, OBJ or PLY, as text or binary, gzipped or not. The mesh may be open. Throws InputError.
Mesh read_mesh(const std::filesystem::path& file, const ReadWatcher& watcher = {});

// Why a mesh has no inside and where; empty if it has one.
std::string fault_of(const Mesh& mesh);

// With the mesh, so that a window can show where.
struct OpenMesh : InputError {
  OpenMesh(const std::filesystem::path& file, std::shared_ptr<const Mesh> at_fault)
      : InputError(in_file(file, 0, fault_of(*at_fault))), mesh(std::move(at_fault)) {}

  std::shared_ptr<const Mesh> mesh;
};

}  // namespace skiagram
