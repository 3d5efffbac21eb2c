#include "engine/analysis/display_range.hpp"

#include <algorithm>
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
  return {std::min(quantile(0.01), 0.8F * high), high};
}

}  // namespace skiagram
