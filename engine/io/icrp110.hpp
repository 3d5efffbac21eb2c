#pragma once

#include <filesystem>

#include "engine/io/input_file.hpp"
#include "engine/project/loaded_body.hpp"

namespace skiagram {

// `file` is ICRP's AM.dat or AF.dat, or the same as bytes in AM.raw or AF.raw; each may be gzipped. The
// tables of organs, media and spongiosa lie beside it, under ICRP's names. Throws InputError.
LoadedBody read_icrp110(const std::filesystem::path& file, const ReadWatcher& watcher = {});

}  // namespace skiagram
