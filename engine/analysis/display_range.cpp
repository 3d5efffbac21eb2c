#include "engine/analysis/display_range.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

namespace skiagram {

DisplayRange display_range(std::span<const float> values) {
  // An odd stride, so that the sample does not keep to a few columns.
  const std::size_t stride = values.size() / 20'000 | 1U;
  std::vector<float> sample;
  for (std::size_t i = 0; i < values.size(); i += stride) {
    if (values[i] > 0) sample.push_back(values[i]);
  }
  // A pencil beam may light no sampled pixel.
  if (sample.size() < 100) {
    sample.clear();
    std::ranges::copy_if(values, std::back_inserter(sample), [](float value) { return value > 0; });
  }
  if (sample.empty()) return {};
  const auto quantile = [&](double share) {
    const auto place =
        sample.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(sample.size()));
    std::ranges::nth_element(sample, place);
    return *place;
  };
  const float high = quantile(0.997);
  return {std::min(quantile(0.01), 0.5F * high), high};
}

double round_step(double range) {
  const double decade = std::pow(10, std::floor(std::log10(range / 4)));
  return decade * (range / decade > 20 ? 5 : (range / decade > 8 ? 2 : 1));
}

float reference_dose(std::span<const float> doses, std::span<const float> masses) {
  // A float's leading bits make a logarithmic histogram, 32 bins to the octave.
  constexpr int kShift = 18;
  std::vector<double> energies(1U << (31 - kShift));
  for (std::size_t i = 0; i < doses.size(); ++i) {
    if (doses[i] > 0)
      energies[std::bit_cast<std::uint32_t>(doses[i]) >> kShift] += double{doses[i]} * masses[i];
  }
  std::partial_sum(energies.begin(), energies.end(), energies.begin());
  const auto bin = static_cast<std::uint32_t>(std::ranges::lower_bound(energies, 0.98 * energies.back()) -
                                              energies.begin());
  return energies.back() > 0 ? std::bit_cast<float>((bin + 1) << kShift) : 0;
}

}  // namespace skiagram
