#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace skiagram {

// Straight lines between points whose x ascend, and level beyond the ends.
inline double interpolated(const std::vector<double>& x, const std::vector<double>& y, double at) {
  const auto next = static_cast<std::size_t>(std::ranges::upper_bound(x, at) - x.begin());
  if (next == 0) return y.front();
  if (next == x.size()) return y.back();
  return std::lerp(y[next - 1], y[next], (at - x[next - 1]) / (x[next] - x[next - 1]));
}
struct Curve {
  std::vector<double> x;
  std::vector<double> y;

  bool operator==(const Curve&) const = default;

  double operator()(double at) const { return interpolated(x, y, at); }
};

// Where a function that only rises, or only falls, between `low` and `high` meets `target`; or the nearer
// end.
template <class Function>
double solve(Function function, double target, double low, double high) {
  const bool rises = function(high) > function(low);
  for (int halving = 0; halving < 40; ++halving) {
    const double middle = (low + high) / 2;
    ((function(middle) < target) == rises ? low : high) = middle;
  }
  return (low + high) / 2;
}

}  // namespace skiagram
