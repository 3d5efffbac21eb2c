#include "engine/core/random.hpp"

#include "engine/core/alias_table.hpp"
#include "tests/engine/support.hpp"

namespace skiagram {
namespace {

TEST(Random, PhiloxGivesThePublishedAnswer) {
  const auto [a, b, c, d] = philox({0, 0, 0, 0}, 0);
  EXPECT_THAT((std::array{a, b, c, d}), testing::ElementsAre(0x5f6fb709, 0x0d893f64, 0x4f121f81, 0x4f730a48));
}

TEST(Random, NeighbouringStreamsAreIndependent) {
  // The next history, the next view, the next seed, and the history 2^32 later.
  for (const auto [seed, view, later] :
       {std::array<std::uint64_t, 3>{1, 0, 1}, {1, 1, 0}, {2, 0, 0}, {1, 0, 1ULL << 32}}) {
    std::vector<double> counts(256);
    for (std::uint64_t history = 0; history < 400'000; history += 2) {
      const std::uint32_t first = Random(1, 0, history).word() >> 28;
      ++counts[first * 16 + (Random(seed, static_cast<std::uint32_t>(view), history + later).word() >> 28)];
    }
    expect_distribution(counts, std::vector<double>(256, 1));
  }
}

TEST(Random, FlightsAreExponential) {
  Random random(1, 0, 0);
  std::vector<double> counts(120);
  std::vector<double> expected(counts.size());
  for (int i = 0; i < 4'000'000; ++i) ++counts.at(static_cast<std::size_t>(random.exponential() * 5));
  for (std::size_t bin = 0; bin < counts.size(); ++bin)
    expected[bin] = std::exp(-static_cast<double>(bin) / 5);
  expect_distribution(counts, expected);
}

TEST(Random, UniformNeverReachesOne) {
  EXPECT_LT(Random::to_unit(UINT32_MAX), 1.0F);
}

TEST(AliasTable, FollowsItsWeightsAndNeverPicksAnEmptyOne) {
  const std::vector<double> weights{0, 5, 0.01, 0, 30, 1, 1, 12, 0};
  const std::vector<AliasSlot> table = make_alias_table(weights);
  Random random(1, 0, 0);
  std::vector<double> counts(weights.size());
  for (int i = 0; i < 2'000'000; ++i) ++counts[sample_alias(table.data(), 9, random.word())];
  expect_distribution(counts, weights);
  EXPECT_EQ(counts[0] + counts[3] + counts[8], 0);
}

}  // namespace
}  // namespace skiagram
