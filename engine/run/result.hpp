#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "engine/analysis/dose.hpp"
#include "engine/run/run.hpp"

namespace skiagram {

// What a finished run found besides its images.
struct Outcome {
  Progress progress;
  double relative_error = 0;
  std::optional<DoseTable> table;
  EstimateGrid dose_mgy;  // empty without a dose grid
  Frame dose_to_world;    // from its voxel coordinates
  std::vector<float> voxel_masses_g;
  DetectedSpectrum spectrum;
  std::vector<MeterReading> meters;
};

// The project must ask for dose by material.
DoseTable dose_table(const PhotonSolver& solver);

Outcome conclude(const PhotonSolver& solver, const Run& run);

// Receives each view as it finishes, so that a long scan never has to fit in memory. Its constructor
// proves that the files can be written, and none appears before `finish`.
class ResultWriter {
 public:
  virtual ~ResultWriter() = default;

  virtual void add_view(const PhotonSolver& solver, const Run& run) = 0;
  virtual std::vector<std::filesystem::path> finish(const PhotonSolver& solver, Outcome& outcome) = 0;
};

}  // namespace skiagram
