#include <algorithm>

#include "engine/tally/counter_array.hpp"
#include "tests/engine/support.hpp"

namespace skiagram {
namespace {

TEST(Counters, RoundingIsUnbiasedFarBelowOneCount) {
  Random random(1, 0, 0);
  Counter counter = 0;
  constexpr int kScores = 1'000'000;
  for (int i = 0; i < kScores; ++i, random.word()) add_score(&counter, 0.1F / kFullScale, random.dither());
  EXPECT_NEAR(static_cast<double>(counter), 0.1 * kScores, kSigmas * std::sqrt(0.09 * kScores));
}

// As if half of 1e14 histories gave a bin the largest score, which is three times what 64 bits hold.
TEST(Counters, KeepTheirMeanAndErrorBeyond64Bits) {
  CounterArray pair;
  pair.reset(cpu_device(), 2);
  constexpr std::uint64_t kShare = 1'000'000'000'000;
  for (int i = 0; i < 100; ++i) {
    Counter* counters = pair.room_for(kShare);
    for (int moment = 0; moment < 2; ++moment)
      atomic_add(counters + moment, kShare / 2 * static_cast<Counter>(kFullScale));
  }
  const Estimate estimate = estimate_from_moments(pair.view()[0], pair.view()[1], 1e14);
  EXPECT_DOUBLE_EQ(estimate.mean, 0.5);
  EXPECT_NEAR(estimate.error, 0.5e-7, 1e-15);
}

ON_EACH_DEVICE(LongRuns);

// A card runs them all; the CPU runs only those round 2^32.
TEST_P(LongRuns, CountBeyond32BitsExactly) {
  constexpr std::uint64_t kEnd = (1ULL << 32) + 1;
  const std::uint64_t first = device().is_cuda() ? 0 : kEnd - 1'000'000;
  Project project = vacuum_project();
  project.detector.pixels = {64, 64};
  project.source.field = FieldKind::size;
  PhotonSolver solver = simulate(device(), project, 0);
  solver.transport(first, kEnd - first);
  EXPECT_EQ(solver.image().histories(), kEnd - first);
  // Every photon lands, so one lost or repeated history would show.
  EXPECT_DOUBLE_EQ(solver.image().energy(kAllClasses).mean, 60);
  EXPECT_EQ(solver.image().energy(kAllClasses).error, 0);

  const auto image_of = [&](std::uint64_t history) {
    solver.begin_view(0);
    solver.transport(history, 100);
    return solver.read({kAllClasses, ImageQuantity::mean});
  };
  EXPECT_NE(image_of(0), image_of(1ULL << 32));
}

}  // namespace
}  // namespace skiagram
