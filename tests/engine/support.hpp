#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "engine/core/errors.hpp"
#include "engine/photon/photon_solver.hpp"
#include "engine/run/preparer.hpp"

namespace skiagram {

using testing::AllOf;
using testing::HasSubstr;

// Seeds are fixed, so this only has to make a false alarm unlikely when the sampling changes.
inline constexpr double kSigmas = 4;

// Tests that run on the CPU and, where there is one, on a card.
class OnEachDevice : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;
  const Device& device() const { return device_; }

  // A card takes more histories in the same time, which tightens every tolerance.
  std::uint64_t scaled(double cpu_histories) const {
    return static_cast<std::uint64_t>(cpu_histories * (device_.is_cuda() ? 100 : 1));
  }

 private:
  Device device_;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a type.
#define ON_EACH_DEVICE(Suite)                                         \
  using Suite = OnEachDevice;                                         \
  INSTANTIATE_TEST_SUITE_P(On, Suite, testing::Values("cpu", "cuda"), \
                           [](const auto& test) { return test.param; })

// NOLINTEND(bugprone-macro-parentheses)

std::filesystem::path reference_dir();

#define REQUIRE_REFERENCE_FILES()                                                            \
  if (!std::filesystem::exists(reference_dir() / "benchmarks")) {                            \
    ASSERT_EQ(std::getenv("CI"), nullptr) << "CI needs the files in SKIAGRAM_REFERENCE_DIR"; \
    GTEST_SKIP() << "SKIAGRAM_REFERENCE_DIR does not hold the reference files";              \
  }

class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path write(const std::string& name, const std::string& content) const;

 private:
  std::filesystem::path path_;
};

template <class Work>
std::string input_error_of(Work work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

// Empty, in vacuum, with no dose, and with the beam along +y through the origin.
Project vacuum_project(double kev = 60);
Project pencil_project(double kev = 60);
// 80 kV behind 2.5 mm of aluminium, scaled to 1 mAs.
Project tube_project();

Body solid(std::string name, BodyShape shape, std::string material, Vec3 size_mm, Vec3 centre_mm = {});
Body voxel_body(std::string name, VoxelVolume volume, std::vector<std::string> materials);

// Voxels, turned solids and metal, in air, under a spectrum, with every tally on.
Project busy_project();

PhotonSolver simulate(const Device& device, const Project& project, std::uint64_t histories);
// To the project's own limits.
PhotonSolver run_to_end(const Device& device, const Project& project);

std::shared_ptr<const Substance> substance_named(const std::string& name);

// Straight from xraylib, in 1/mm at 1 g/cm3.
double attenuation_of(const char* formula, double kev);

// The share of a line's photons that arrive unscattered is exp(-depth), within noise and the tables' 0.03 %.
void expect_optical_depth(const PhotonSolver& solver, double depth);

// Pearson's test. `expected` may be in any unit.
void expect_distribution(const std::vector<double>& counts, const std::vector<double>& expected);

}  // namespace skiagram
