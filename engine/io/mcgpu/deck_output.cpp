#include "engine/io/mcgpu/deck_output.hpp"

#include <future>

#include "engine/io/mcgpu/dose_output.hpp"
#include "engine/io/mcgpu/image_output.hpp"

namespace skiagram::mcgpu {
namespace {

class DeckWriter final : public ResultWriter {
 public:
  DeckWriter(const Scene& scene, DeckRequests deck) : deck_(std::move(deck)), project_(scene.project) {
    const std::uint64_t voxels = scene.dose_grid ? element_count(scene.dose_grid->size) : 0;
    const std::uint64_t dose_bytes = voxels * 2 * sizeof(float);
    files_.reserve(deck_.image_file,
                   view_range(project_.scan).count() * projection_bytes(deck_, project_) + dose_bytes);
    if (scene.dose_grid) files_.reserve(deck_.dose_file, dose_bytes);
  }

  void add_view(const PhotonSolver& solver, const Run& run) override {
    const ImageTally& image = solver.image();
    const auto plane = [&](ClassSet classes) { return solver.read({classes}); };
    Projection projection{
        solver.view(),
        image.histories(),
        run.view_seconds(),
        image.energy(kAllClasses).mean / solver.scene().source->emitter(solver.view()).spectrum().mean_kev(),
        {plane(kAllClasses), plane(only(ImageClass::primary)), plane(only(ImageClass::compton)),
         plane(only(ImageClass::rayleigh)),
         plane(only(ImageClass::multiple) | only(ImageClass::fluorescence))}};
    // One view is written while the next is simulated.
    if (writing_.valid()) writing_.get();
    writing_ = std::async(std::launch::async, [this, projection = std::move(projection)]() mutable {
      write_projection(files_, deck_, project_, std::move(projection));
    });
  }

  std::vector<std::filesystem::path> finish(const PhotonSolver& solver, Outcome& outcome) override {
    writing_.get();
    if (const auto& grid = solver.scene().dose_grid)
      write_voxel_dose(files_, deck_, project_, *grid, outcome);
    return files_.commit();
  }

 private:
  DeckRequests deck_;
  Project project_;
  StagedFiles files_;
  std::future<void> writing_;  // last, so that it ends before the files are cleaned up
};

}  // namespace

std::unique_ptr<ResultWriter> deck_output_writer(const Scene& scene, const DeckRequests& deck) {
  return std::make_unique<DeckWriter>(scene, deck);
}

}  // namespace skiagram::mcgpu
