#include "ui/model/project_step.hpp"

#include <algorithm>

namespace skiagram::ui {

ProjectStep::ProjectStep(const Project& from, Project to) : target_(std::move(to)) {
  for (std::size_t i = 0; i < target_.bodies.size(); ++i) {
    std::shared_ptr<const VoxelVolume>& volume = target_.bodies[i].volume;
    if (!volume) continue;
    const VoxelVolume* earlier = i < from.bodies.size() ? from.bodies[i].volume.get() : nullptr;
    if (const auto same = std::ranges::find(from.bodies, volume, &Body::volume); same != from.bodies.end()) {
      borrowed_.push_back({i, static_cast<std::size_t>(same - from.bodies.begin()), std::nullopt});
      volume.reset();
    } else if (earlier != nullptr && VolumePatch::is_possible(*earlier, *volume)) {
      borrowed_.push_back({i, i, VolumePatch(*earlier, *volume)});
      volume.reset();
    }
  }
}

Project ProjectStep::applied_to(const Project& from) const {
  Project project = target_;
  for (const auto& [body, from_body, patch] : borrowed_) {
    const std::shared_ptr<const VoxelVolume>& source = from.bodies[from_body].volume;
    project.bodies[body].volume = patch ? std::make_shared<VoxelVolume>(patch->applied_to(*source)) : source;
  }
  return project;
}

std::size_t ProjectStep::voxel_bytes() const {
  std::size_t bytes = 0;
  for (const Body& body : target_.bodies) bytes += body.volume ? body.volume->bytes.size() : 0;
  for (const Borrowed& entry : borrowed_) bytes += entry.patch ? entry.patch->bytes() : 0;
  return bytes;
}

}  // namespace skiagram::ui
