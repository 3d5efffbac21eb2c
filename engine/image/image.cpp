#include "engine/image/image.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <limits>

namespace skiagram {
namespace {

using Range = tbb::blocked_range<std::size_t>;
constexpr std::size_t kGrain = 1 << 18;

template <class From, class To>
void rescale(std::span<const From> from, std::span<To> to, const Encoding& encoding) {
  tbb::parallel_for(Range(0, from.size(), kGrain), [&](const Range& range) {
    for (std::size_t i = range.begin(); i != range.end(); ++i)
      to[i] = static_cast<To>(static_cast<double>(from[i]) * encoding.slope + encoding.intercept);
  });
}

// A CT that is stored with an offset stays at two bytes a voxel.
bool fits_int16(const Image& stored, const Encoding& encoding) {
  if (bytes_each(stored.type) != 2 || encoding.slope != 1 ||
      std::trunc(encoding.intercept) != encoding.intercept)
    return false;
  const ImageStatistics found = statistics_of(stored);
  return found.min + encoding.intercept >= INT16_MIN && found.max + encoding.intercept <= INT16_MAX;
}

}  // namespace

Image Image::of_floats(Index3 size, const Frame& to_world, std::span<const float> values, double factor) {
  Image image = blank(size, to_world, ValueType::float32);
  rescale(values, image.values<float>(), {.slope = factor});
  return image;
}

Image decoded(Image stored, const Encoding& encoding) {
  if (const std::size_t width = bytes_each(stored.type); encoding.is_big_endian && width > 1) {
    tbb::parallel_for(Range(0, element_count(stored.size), kGrain), [&](const Range& range) {
      for (std::size_t i = range.begin(); i != range.end(); ++i)
        std::ranges::reverse(std::span(stored.bytes).subspan(i * width, width));
    });
  }
  if (stored.type <= ValueType::float32 && encoding.slope == 1 && encoding.intercept == 0) return stored;
  if (fits_int16(stored, encoding)) {
    stored.visit([&](auto values) { rescale(values, stored.values<std::int16_t>(), encoding); });
    stored.type = ValueType::int16;
    return stored;
  }
  Image image = Image::blank(stored.size, stored.to_world, ValueType::float32);
  with_type(stored.type,
            [&]<class T>(T) { rescale<T>(stored.values<T>(), image.values<float>(), encoding); });
  return image;
}

ImageStatistics statistics_of(const Image& image) {
  const auto joined = [](const ImageStatistics& a, const ImageStatistics& b) {
    return ImageStatistics{std::min(a.min, b.min),
                           std::max(a.max, b.max),
                           a.sum + b.sum,
                           a.is_whole && b.is_whole,
                           a.not_finite + b.not_finite,
                           std::min(a.first_not_finite, b.first_not_finite)};
  };
  return image.visit([&]<class T>(std::span<const T> values) {
    const auto survey = [&](const Range& range, ImageStatistics found) {
      T low = std::numeric_limits<T>::max();
      T high = std::numeric_limits<T>::lowest();
      std::conditional_t<std::is_integral_v<T>, std::int64_t, double> sum = 0;
      for (std::size_t i = range.begin(); i != range.end(); ++i) {
        const T value = values[i];
        if constexpr (std::is_floating_point_v<T>) {
          if (!std::isfinite(value)) {
            ++found.not_finite;
            found.first_not_finite = std::min<std::uint64_t>(found.first_not_finite, i);
            continue;
          }
          found.is_whole = found.is_whole && std::trunc(value) == value;
        }
        low = std::min(low, value);
        high = std::max(high, value);
        sum += value;
      }
      return joined(found, {static_cast<double>(low), static_cast<double>(high), static_cast<double>(sum)});
    };
    return tbb::parallel_deterministic_reduce(Range(0, values.size(), kGrain), ImageStatistics{}, survey,
                                              joined);
  });
}

}  // namespace skiagram
