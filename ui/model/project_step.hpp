#pragma once

#include <optional>
#include <vector>

#include "engine/geometry/voxel_editing.hpp"
#include "engine/project/project.hpp"

namespace skiagram::ui {

// Turns one project into another. It holds no volume that it can take from the first project, or make from
// one of those by replacing bricks, so a long undo history stays small.
class ProjectStep {
 public:
  ProjectStep(const Project& from, Project to);

  Project applied_to(const Project& from) const;
  std::size_t voxel_bytes() const;

 private:
  struct Borrowed {
    std::size_t body;
    std::size_t from_body;
    std::optional<VolumePatch> patch;
  };

  Project target_;
  std::vector<Borrowed> borrowed_;
};

}  // namespace skiagram::ui
