#include "engine/photon/history.hpp"
#include "tests/engine/support.hpp"

namespace skiagram {
namespace {

struct Probe {
  double attenuation;
  double majorant;
};

std::vector<Probe> probe(const Scene& scene, int count) {
  Mirror host;
  const Geometry::View geometry = scene.geometry->view(host);
  const Majorants::View majorants = scene.majorants->view(host);
  const InteractionTables::View tables = scene.tables->view(host);
  Random random(1, 0, 0);
  std::vector<Probe> probes;
  for (int i = 0; i < count; ++i) {
    const Vec3f point = Vec3f{random.uniform(), random.uniform(), random.uniform()} * geometry.size_mm;
    const float kev = scene.project.source.spectrum == SpectrumKind::line
                          ? 60
                          : 1 + 139 * random.uniform() * random.uniform();
    const std::uint32_t bin = tables.grid.bin_of(kev);
    const Matter matter = geometry.find(point).matter;
    const std::uint32_t cell =
        short_index(clamped_indices(point * geometry.cells_per_mm, geometry.cells), geometry.cells);
    probes.push_back({matter.density * tables.attenuation.total(matter.material, bin, kev),
                      majorants.majorant(majorants.zone_at(cell), bin)});
  }
  return probes;
}

Project random_solids(std::uint64_t seed) {
  Random random(seed, 0, 0);
  const auto vector = [&](double scale) {
    return Vec3{random.symmetric(), random.symmetric(), random.symmetric()} * scale;
  };
  const std::array materials{"lead", "lung", "iodine", "vacuum", "cortical bone"};
  Project project = busy_project();
  for (std::size_t i = 0; i < 12; ++i) {
    project.bodies.push_back(solid(std::to_string(i), static_cast<BodyShape>(i % 4), materials.at(i % 5),
                                   absolute(vector(60)) + Vec3{0.1, 0.1, 0.1}, vector(70)));
    project.bodies.back().rotation_deg = to_array(vector(180));
  }
  return project;
}

TEST(Majorants, BoundAttenuationEverywhereAtEveryEnergy) {
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    for (const auto& [attenuation, majorant] : probe(*Preparer().prepare(random_solids(seed)), 300'000)) {
      ASSERT_LE(attenuation, majorant * (1 + 1e-5)) << "seed " << seed;
    }
  }
}

TEST(CellGrid, EachCellKnowsEveryVoxelInIt) {
  for (const std::uint32_t kinds : {200U, 300U}) {
    // Sparse specks in cells of many voxels, so that a speck that is passed over is missed.
    const Index3 size{1501, 120, 110};
    const auto volume =
        std::make_shared<VoxelVolume>(VoxelVolume{size, {}, std::vector<VoxelVolume::Kind>(kinds), {}});
    volume->bytes.resize(element_count(size) * (volume->wide() ? 2 : 1));
    Piece piece{Shape::box, Frame::rotation({10, 20, 30}) * Frame::scaling({50, 40, 30}), {}, volume};
    while (piece.matter.size() < kinds)
      piece.matter.push_back({1, static_cast<std::uint16_t>(piece.matter.size())});
    Random random(kinds, 0, 0);
    std::vector<std::uint64_t> specks{0, element_count(size) - 1};
    while (specks.size() < 20'000) specks.push_back(random.word() % element_count(size));
    for (const std::uint64_t speck : specks) volume->set_code(speck, random.word() % kinds);

    const CellGrid grid({{piece}, {}});
    for (const std::uint64_t speck : specks) {
      const Vec3 point =
          piece.voxels_to_world().point(grid_index(speck, size).as<double>() + Vec3{0.5, 0.5, 0.5});
      const Index3 cell = ((point - grid.bounds.low) / grid.cell_mm()).as<std::uint32_t>();
      const DensityBounds& content = grid.contents[grid.content_of[flat_index(cell, grid.size)]];
      ASSERT_EQ(
          std::ranges::count(content.entries(), volume->codes()[speck], &DensityBounds::Entry::material), 1);
    }
  }
}

TEST(Majorants, OneLeadVoxelBarelyRaisesTheMeanMajorant) {
  const Index3 size{100, 100, 100};
  std::vector<std::uint8_t> labels(element_count(size));
  labels[flat_index({50, 47, 53}, size)] = 1;
  Project project = vacuum_project();
  project.bodies = {
      voxel_body("Water", VoxelVolume::from_labels(size, {2, 2, 2}, labels), {"water", "lead"})};
  double ratio = 0;
  for (const auto& [attenuation, majorant] : probe(*Preparer().prepare(project), 1'000'000))
    ratio += majorant / attenuation / 1e6;
  EXPECT_LT(ratio, 1.1);
}

TEST(Geometry, TheCellListsFindWhatAFullSearchFinds) {
  const auto scene = Preparer().prepare(random_solids(5));
  const Geometry& geometry = *scene->geometry;
  const std::vector<Piece>& pieces = geometry.layout().pieces;
  int differences = 0;
  for (std::uint32_t i = 0; i < 200'000; ++i) {
    const Vec3 point = geometry.bounds().low + quasi_random_point(i).as<double>() * geometry.bounds().size();
    std::uint32_t top = CellGrid::kNoPiece;
    for (std::uint32_t number = 0; number < pieces.size(); ++number) {
      if (contains(pieces[number].shape, pieces[number].to_world.inverse().point(point))) top = number;
    }
    differences += geometry.find(point).piece != top ? 1 : 0;
  }
  // A point within rounding of a surface may fall on either side.
  EXPECT_LE(differences, 1);
}

}  // namespace
}  // namespace skiagram
