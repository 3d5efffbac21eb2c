#pragma once

#include <cstdint>

#include "engine/photon/image_class.hpp"
#include "engine/tally/estimate.hpp"
#include "engine/tally/fixed_point.hpp"
#include "engine/tally/pair_sum.hpp"

// Turns an image's counters into numbers, on the device that holds them. `Pixels` is anything with
// estimate(classes, pixel).
namespace skiagram {

enum class ImageQuantity : std::uint8_t {
  mean,            // keV or counts, per mm2 and source photon
  error,           // its standard error
  relative_error,  // 1 where nothing has arrived
  over_primary,    // the mean as a multiple of the primary's
  variance,        // of an expected image's total: a pixel's, per mm2 and source photon

  // These are of the total, for a whole pixel and the project's exposure.
  signal,
  air,
  corrected
};

struct ImageRequest {
  ClassSet classes = kAllClasses;
  ImageQuantity quantity = ImageQuantity::mean;
  std::uint32_t layer = 0;  // 0 for the whole signal, then a counting sensor's energy bins

  bool operator==(const ImageRequest&) const = default;
};

struct ExposurePixels {
  CounterView moments;
  std::uint64_t pixels;
  std::uint32_t layer;
  double histories;
  double unit;

  // A history ends in one class, so the moments of classes simply add.
  SKIAGRAM_HD Pair moments_of(ClassSet classes, std::uint64_t pixel) const {
    Pair sum;
    for (std::uint32_t c = 0; c < kImageClasses; ++c) {
      const std::uint64_t first = 2 * ((layer * kImageClasses + c) * pixels + pixel);
      if ((classes >> c & 1U) != 0) sum = sum + Pair{moments[first], moments[first + 1]};
    }
    return sum;
  }

  SKIAGRAM_HD Estimate estimate(ClassSet classes, std::uint64_t pixel) const {
    const Pair sums = moments_of(classes, pixel);
    return estimate_from_moments(sums.first, sums.second, histories) * unit;
  }
};

template <class Pixels>
struct DevelopImage {
  Pixels pixels;
  ClassSet classes;
  ImageQuantity quantity;
  float* values;

  SKIAGRAM_HD void operator()(std::uint64_t pixel) const {
    const Estimate estimate = pixels.estimate(classes, pixel);
    double value = quantity == ImageQuantity::error ? estimate.error : estimate.mean;
    if (quantity == ImageQuantity::relative_error) value = estimate.mean > 0 ? estimate.relative_error() : 1;
    if (quantity == ImageQuantity::over_primary) {
      const double primary = pixels.estimate(1U, pixel).mean;
      value = primary > 0 ? estimate.mean / primary : 0;
    }
    values[pixel] = static_cast<float>(value);
  }
};

struct PixelMoments {
  ExposurePixels pixels;
  ClassSet classes;

  SKIAGRAM_HD Pair operator()(std::uint64_t pixel) const { return pixels.moments_of(classes, pixel); }
};

// Every stride-th pixel of a rectangle.
struct FieldSample {
  std::uint64_t first_pixel;
  std::uint32_t width;
  std::uint32_t columns;
  std::uint64_t stride;
  std::uint64_t count;

  SKIAGRAM_HD std::uint64_t operator[](std::uint64_t i) const {
    return first_pixel + i * stride / width * columns + i * stride % width;
  }
};

// Term i is a sampled pixel's relative error, and a count of one.
template <class Pixels>
struct FieldPixelError {
  Pixels pixels;
  FieldSample sample;

  SKIAGRAM_HD Pair operator()(std::uint64_t i) const {
    const Estimate total = pixels.estimate(kAllClasses, sample[i]);
    return {total.mean > 0 ? total.relative_error() : 1, 1};
  }
};

}  // namespace skiagram
