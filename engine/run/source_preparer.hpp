#pragma once

#include "engine/core/memo.hpp"
#include "engine/photon/source/source_plan.hpp"
#include "engine/run/material_catalog.hpp"

namespace skiagram {

// Reads the files that a scanner's settings name, and makes its source. Both keep what an edit leaves alone,
// and throw InputError.
class SourcePreparer {
 public:
  // The project with its poses and currents loaded.
  Project with_files_read(Project project);

  std::shared_ptr<const SourcePlan> plan(const Project& project, const Absorber& surroundings,
                                         MaterialCatalog& catalog);

 private:
  RadiationRecipe recipe_of(const Project& project, MaterialCatalog& catalog);

  Memo<std::pair<FileStamp, Anode>, PoseList> poses_;
  Memo<FileStamp, Spectrum> spectrum_file_;
  Memo<RadiationRecipe, Radiation> radiation_;
  std::shared_ptr<const Radiation> tabulated_;  // the one that `emitters_` came from
  std::map<Drive, std::shared_ptr<const Emitter>> emitters_;
};

// A layer of the named material. `key` is the field to blame.
Absorber absorber_of(MaterialCatalog& catalog, const std::string& material, double mm,
                     const std::string& key);

}  // namespace skiagram
