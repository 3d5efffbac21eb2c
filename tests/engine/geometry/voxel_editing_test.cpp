#include "engine/geometry/voxel_editing.hpp"

#include <numbers>

#include "engine/io/project_file.hpp"
#include "engine/io/table_export.hpp"
#include "tests/engine/support.hpp"

namespace skiagram {
namespace {

// 100 mm of water in voxels of 1 mm, round the origin.
Piece block() {
  return {Shape::box, Frame::scaling({50, 50, 50}), std::vector<Matter>(256, {1, 0, 1}),
          std::make_shared<VoxelVolume>(
              VoxelVolume::from_labels({100, 100, 100}, {1, 1, 1}, std::vector<std::uint8_t>(1'000'000)))};
}

Piece with(Piece piece, VoxelVolume volume) {
  piece.volume = std::make_shared<VoxelVolume>(std::move(volume));
  return piece;
}

TEST(VoxelEditing, AStrokeCoversItsAreaInOneLayer) {
  const VoxelVolume volume = painted(block(), {2, 0, 0}, {{-20, 0, 0}, {20, 0, 0}}, 10, 3);
  EXPECT_NEAR(static_cast<double>(volume.palette[3].voxels), 800 + 100 * std::numbers::pi, 10);
  EXPECT_EQ(volume.codes()[flat_index({50, 50, 50}, volume.size)], 3);
  EXPECT_EQ(painted(block(), {2, 0, 6}, {{-20, 0, 0}, {20, 0, 0}}, 10, 3).palette[3].voxels,
            6 * volume.palette[3].voxels);
}

TEST(VoxelEditing, AFillStopsAtAnotherLabel) {
  const Piece walled = with(block(), painted(block(), {2, 0, 0}, {{10, -60, 0}, {10, 60, 0}}, 1, 1));
  EXPECT_EQ(filled(walled, {2, 0, 0}, {30, 0, 0}, 2).palette[2].voxels, 39 * 100);
}

TEST(VoxelEditing, ThresholdAndCropKeepTheRest) {
  Piece piece = with(block(), painted(block(), {2, 0, 10}, {{20, 20, 0}}, 5, 1));
  std::vector<float> densities(piece.matter.size());
  densities[1] = 1.9F;
  const std::uint64_t marked = piece.volume->palette[1].voxels;
  EXPECT_EQ(thresholded(piece, *piece.volume, densities, 1.5, 1.9, 2).palette[2].voxels, marked);
  const Cropped corner = cropped(piece, {{0, 10, -99}, {99, 40, 99}}).value();
  EXPECT_EQ(corner.volume.size, (Index3{50, 30, 100}));
  EXPECT_NEAR(length(corner.centre - Vec3{25, 25, 0}), 0, 1e-9);
  EXPECT_EQ(corner.volume.palette[1].voxels, marked);
}

TEST(VoxelEditing, APatchHoldsOnlyTheChangedBricks) {
  const VoxelVolume after = painted(block(), {2, 5, 0}, {{5, 5, 5}}, 3, 1);
  const VolumePatch patch(*block().volume, after);
  EXPECT_EQ(patch.bytes(), 16 * 16 * 16);
  EXPECT_EQ(patch.applied_to(*block().volume).bytes, after.bytes);
}

TEST(VoxelEditing, VoxelisedSolidsKeepTheirVolumeAndSurviveSaving) {
  Project project = vacuum_project();
  project.bodies = {solid("Ball", BodyShape::sphere, "water", {60, 60, 60})};
  const VoxelVolume volume =
      voxelised(*Preparer().prepare(project)->geometry, 1, [](double) { return true; }).value();
  EXPECT_NEAR(static_cast<double>(volume.palette[1].voxels) / (36'000 * std::numbers::pi), 1, 0.002);

  const ScratchFolder folder;
  project.bodies = {voxel_body("Ball", volume, {"vacuum", "water"})};
  save_project(project, folder.path() / "p.toml");
  const auto reopened = Preparer().prepare(open_study(folder.path() / "p.toml", "").project);
  EXPECT_EQ(reopened->geometry->layout().pieces[0].volume->bytes, volume.bytes);
}

TEST(Export, NamesCannotBecomeFormulas) {
  EXPECT_EQ(format_csv({{"=1+\"2\"", -1.5, " @x"}}), "\"'=1+\"\"2\"\"\",-1.5,\"' @x\"\n");
}

}  // namespace
}  // namespace skiagram
