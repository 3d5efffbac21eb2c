#pragma once

#include <filesystem>
#include <memory>

#include "engine/run/result.hpp"

namespace skiagram {

inline constexpr int kResultFormatVersion = 1;

// Writes `file` as docs/results.md describes it, and on request a PNG of the first view beside it.
std::unique_ptr<ResultWriter> hdf5_result_writer(const Scene& scene, const std::filesystem::path& file,
                                                 bool with_preview);

}  // namespace skiagram
