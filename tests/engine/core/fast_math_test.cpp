#include "engine/core/fast_math.hpp"

#include "tests/engine/support.hpp"

namespace skiagram {
namespace {

TEST(FastMath, TheLogarithmKeepsItsRelativePrecision) {
  Random random(1, 0, 0);
  for (int i = 0; i < 200'000; ++i) {
    const float x = i % 2 == 0 ? std::exp2(-33 * random.uniform()) : 1 - 1e-3F * random.uniform();
    ASSERT_NEAR(fast::log(x), std::log(double{x}), 4e-7 * std::abs(std::log(double{x}))) << x;
  }
}

TEST(FastMath, SinesHoldOverSeveralTurnsAndNearZero) {
  Random random(1, 0, 0);
  for (int i = 0; i < 200'000; ++i) {
    const float x = 4 * random.symmetric();
    ASSERT_NEAR(fast::sin_cos_pi(x).sin, std::sin(std::numbers::pi * x), 4e-7) << x;
    ASSERT_NEAR(fast::sin_cos_pi(x).cos, std::cos(std::numbers::pi * x), 4e-7) << x;
    const float small = 1e-4F * x;
    ASSERT_NEAR(fast::precise_sin_cos_pi(small).sin / std::sin(std::numbers::pi * small), 1, 3e-7) << small;
  }
}

}  // namespace
}  // namespace skiagram
