#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "engine/io/input_file.hpp"
#include "engine/io/mcgpu/material_file.hpp"
#include "engine/run/read_back.hpp"
#include "tests/engine/support.hpp"

namespace skiagram {
namespace {

// Lines of words, without the header.
std::vector<std::string> nist_lines(const std::string& name) {
  std::string text = read_text(reference_dir() / "reference/nist" / (name + ".csv"), 1 << 20);
  std::ranges::replace_if(text, [](char c) { return c == ',' || c == ':'; }, ' ');
  std::istringstream stream(text);
  std::vector<std::string> lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return {lines.begin() + 1, lines.end()};
}

struct NistRow {
  double kev = 0;
  double total = 0;
  double absorption = 0;
};

std::vector<NistRow> nist_table(const std::string& name) {
  std::vector<NistRow> rows;
  for (const std::string& line : nist_lines(name)) {
    NistRow& row = rows.emplace_back();
    std::istringstream(line) >> row.kev >> row.total >> row.absorption;
  }
  return rows;
}

ON_EACH_DEVICE(Attenuation);

TEST_P(Attenuation, IsWithinHalfAPercentOfNist) {
  REQUIRE_REFERENCE_FILES();
  double worst = 0;
  int compared = 0;
  for (const std::string& line : nist_lines("compositions")) {
    std::istringstream words(line);
    std::string name;
    double density = 0;
    words >> name >> density;
    Composition composition;
    for (int z = 0; words >> z;) words >> composition[z];

    const std::vector<NistRow> table = nist_table(name);
    std::vector<double> energies;
    std::vector<double> expected;
    for (const NistRow& row : table) {
      // An edge is two rows at one energy.
      const bool at_edge = std::ranges::any_of(table, [&](const NistRow& other) {
        return std::ranges::count(table, other.kev, &NistRow::kev) > 1 &&
               std::abs(other.kev / row.kev - 1) < 0.05;
      });
      if (row.kev < 10 || row.kev > 150 || at_edge) continue;
      energies.push_back(row.kev);
      expected.push_back(row.total);
    }
    const auto readings =
        read_back_attenuation(device(), std::make_shared<ElementMixture>(composition), energies);
    for (std::size_t i = 0; i < energies.size(); ++i, ++compared) {
      EXPECT_NEAR(readings[i].total() / expected[i], 1, 0.005) << name << " at " << energies[i];
      worst = std::max(worst, std::abs(readings[i].total() / expected[i] - 1));
    }
  }
  EXPECT_GE(compared, 14 * 8);
  fmt::print("{} values, worst {:.3f} %\n", compared, 100 * worst);
}

TEST_P(Attenuation, JumpsSharplyAtEdgesAndCoversTheWholeRange) {
  const std::vector<double> energies{1, 13.02, 13.05, 15.18, 15.22, 15.84, 15.88, 87.99, 88.02, 511, 800};
  const auto readings = read_back_attenuation(device(), substance_named("Pb"), energies);
  for (std::size_t i = 0; i < energies.size(); ++i) {
    EXPECT_NEAR(readings[i].total() / 10 / attenuation_of("Pb", energies[i]), 1, 1e-3) << energies[i];
  }
  EXPECT_GT(readings[8].total(), 3 * readings[7].total());
}

// The energy left in a needle tests the transfer to electrons: Compton's angles and energies, and
// fluorescence.
TEST_P(Attenuation, EnergyAbsorptionMatchesNist) {
  REQUIRE_REFERENCE_FILES();
  for (const auto& [name, kev] :
       {std::pair{"water", 30.0}, {"water", 100.0}, {"water", 500.0}, {"copper", 20.0}}) {
    const std::vector<NistRow> table = nist_table(name);
    const NistRow row = *std::ranges::find(table, kev, &NistRow::kev);
    // A needle, so that scattered photons leave at once through its side.
    const double grams_per_cm2 = 1 / row.total;
    Project project = pencil_project(kev);
    project.dose.by_material = true;
    project.bodies = {solid("Needle", BodyShape::box, name, {0.001, 1000 * grams_per_cm2, 0.001},
                            {0, 500 * grams_per_cm2, 0})};
    project.bodies[0].density_g_cm3 = 0.01;
    project.detector.distance_mm = 50'000;
    const Estimate left =
        simulate(device(), project, scaled(2e6)).dose().region_energies().in(std::array{1U});
    const double expected = kev * (1 - std::exp(-1)) * row.absorption / row.total;
    // NIST's figure leaves out Doppler broadening, and takes off bremsstrahlung.
    EXPECT_NEAR(left.mean, expected, kSigmas * left.error + 0.01 * expected) << name << " at " << kev;
  }
}

TEST(DeckMaterials, TablesOnDifferentGridsMix) {
  REQUIRE_REFERENCE_FILES();
  const std::filesystem::path original = reference_dir() / "benchmarks/materials/water__5-120keV.mcgpu.gz";
  std::string text = read_text(original, 1 << 24);
  text.replace(text.find("23001"), 5, "23002");
  const std::size_t last_row = text.find("  1.20000E+05");
  const std::size_t end = text.find('\n', last_row) + 1;
  text.insert(end, "  1.20005E+05" + text.substr(last_row + 13, end - last_row - 13));
  const ScratchFolder folder;

  Project project = pencil_project(90);
  project.materials = {{.name = "A", .mcgpu_file = original},
                       {.name = "B", .mcgpu_file = folder.write("longer.mcgpu", text)}};
  project.bodies = {solid("Front", BodyShape::box, "A", {50, 50, 50}, {0, -25, 0}),
                    solid("Back", BodyShape::box, "B", {50, 50, 50}, {0, 25, 0})};
  expect_optical_depth(simulate(cpu_device(), project, 1'000'000),
                       10 * mcgpu::read_material(original).attenuation(90).total());
}

}  // namespace
}  // namespace skiagram
