#include "engine/photon/photon_solver.hpp"

#include <algorithm>

namespace skiagram {

std::uint64_t PhotonSolver::bytes_needed(const Scene& scene) {
  Mirror tables;
  scene.spectrum->view(tables);
  scene.geometry->view(tables);
  scene.tables->view(tables);
  scene.majorants->view(tables);
  return tables.bytes() + image_bytes_needed(scene.project) + DoseTally::bytes_needed(scene);
}

void PhotonSolver::load(std::shared_ptr<const Scene> scene) {
  const ImageMode mode = scene->project.detector.image_mode;
  if (!scene_ || scene_->project.detector.image_mode != mode)
    image_ = mode == ImageMode::exposure ? make_exposure_tally() : make_expected_tally();
  scene_ = std::move(scene);
  batch_ = resident_.batch_on(device_, *scene_);
  dose_.reset(device_, *scene_);
  spectrum_.reset(device_, *scene_);
  begin_view(view_range(scene_->project.scan).first);
  // An empty batch loads the kernel, so that the first real one is as quick as the rest.
  run_batch(0, 0);
}

void PhotonSolver::begin_view(std::uint32_t view) {
  aim(batch_, *scene_, view);
  image_->reset(device_, *scene_, view_geometry(scene_->project, view));
}

void PhotonSolver::transport(std::uint64_t first_history, std::uint64_t histories) {
  for (std::uint64_t done = 0; done < histories; done += batch_.histories) {
    run_batch(first_history + done,
              static_cast<std::uint32_t>(std::min<std::uint64_t>(histories - done, Batch::kMostHistories)));
  }
}

void PhotonSolver::run_batch(std::uint64_t first_history, std::uint32_t histories) {
  batch_.first_history = first_history;
  batch_.histories = histories;
  batch_.dose = dose_.admit(first_history, histories);
  batch_.detected = spectrum_.admit(histories);
  image_->add(batch_);
}

}  // namespace skiagram
