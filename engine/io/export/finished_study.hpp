#pragma once

#include "engine/io/stored_result.hpp"
#include "engine/io/table_export.hpp"

namespace skiagram {

// A run's outcome as people read it: scaled to its exposure, with its figures.
struct FinishedStudy {
  FinishedStudy(Project of, Outcome per_photon, double photons, std::vector<Figure> exposure);
  explicit FinishedStudy(const StoredResult& result);

  // Adds the effective dose, from a result of the same exposure on the other sex. Throws InputError.
  void pair_with(const StoredResult& other, const std::filesystem::path& own_file);

  bool is_scaled() const { return project.exposure.scale != ExposureScale::photon; }
  std::string dose_unit() const { return is_scaled() ? "mGy" : "mGy per photon"; }

  // Empty unless only some of a scan's views were run.
  std::string partial_scan_notice() const;

  Project project;
  Outcome outcome;
  std::vector<Figure> exposure;
  std::vector<Figure> patient;
  std::optional<TissueDoses> other_sex;
};

// Each has a row of headings, and nothing more if the study has no such figures.
Table organ_table(const FinishedStudy& study);
Table histogram_table(const FinishedStudy& study);
Table tissue_table(const FinishedStudy& study);
Table event_table(const FinishedStudy& study);
Table skin_table(const FinishedStudy& study);
Table figure_table(const FinishedStudy& study);

}  // namespace skiagram
