#pragma once

#include <filesystem>
#include <string>

#include "engine/geometry/mesh.hpp"
#include "engine/io/input_file.hpp"

namespace skiagram {

// STL, OBJ or PLY, as text or binary, gzipped or not. The mesh may be open. Throws InputError.
Mesh read_mesh(const std::filesystem::path& file, const ReadWatcher& watcher = {});

// Why a mesh has no inside and where; empty if it has one.
std::string fault_of(const Mesh& mesh);

}  // namespace skiagram
