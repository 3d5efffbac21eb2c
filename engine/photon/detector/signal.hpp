#pragma once

#include "engine/core/random.hpp"
#include "engine/device/buffer.hpp"
#include "engine/photon/image_readout.hpp"
#include "engine/photon/scene.hpp"

// From an image per source photon to what the detector's electronics would hand over.
namespace skiagram {

// One layer of one view, per mm2 and source photon, in a device's memory.
struct RawImage {
  const float* mean;
  const float* variance;  // null if the mean already has its quantum noise
  const float* air;       // null without an air scan
};

struct Electronics {
  std::uint32_t columns;
  std::uint32_t rows;
  std::uint64_t seed;
  std::uint32_t view;
  std::uint32_t layer;
  double photons_mm2;  // the view's source photons, times a pixel's area
  double gain;
  double noise;
  bool adds_quantum_noise;
  float blur_columns;  // the sigma that noise is smoothed by
  float blur_rows;
  Correction correction;

  SKIAGRAM_HD Random random_for(std::uint64_t pixel, std::uint64_t purpose) const {
    return {seed, view, pixel | (std::uint64_t{layer} * 2 + purpose) << 40 | std::uint64_t{1} << 62};
  }
};

Electronics electronics_of(const Scene& scene, std::uint32_t view, std::uint32_t layer);

// Of the signal, such as "electrons", and of the raw image, such as "keV/mm2".
std::string signal_unit(const Sensor& sensor);
std::string raw_unit(const Sensor& sensor);

// Of any image, for its reader.
std::string image_unit(const Project& project, ImageQuantity quantity);

// The quantity is `signal`, `air` or `corrected`.
void develop_signal(const Device& device, const Electronics& electronics, RawImage raw,
                    ImageQuantity quantity, Buffer<float>& values);

// The departure from its mean of each pixel, or of each of its four quarters: Poisson's, for the number of
// equal quanta that has the same variance.
struct SampleQuantumNoise {
  Electronics electronics;
  RawImage raw;
  std::uint32_t parts;  // of a pixel, along each axis
  float* noise;

  SKIAGRAM_HD void operator()(std::uint64_t part) const {
    const Index3 at = grid_index(part, {electronics.columns * parts, electronics.rows * parts, 1}) / parts;
    const std::uint64_t pixel = std::uint64_t{at.y} * electronics.columns + at.x;
    if (raw.mean[pixel] <= 0 || raw.variance[pixel] <= 0) return;
    const double quantum = double{raw.variance[pixel]} / raw.mean[pixel];
    const double expected = raw.mean[pixel] * electronics.photons_mm2 / quantum / (parts * parts);
    Random random = electronics.random_for(part, 0);
    double count = 0;
    if (expected > 64) {
      count = std::round(expected + std::sqrt(expected) * random.normals()[0]);
    } else {
      double waited = random.exponential();
      while (waited < expected) {
        waited += random.exponential();
        ++count;
      }
    }
    noise[part] = static_cast<float>((count - expected) * quantum);
  }
};

// Blur shares each photon among neighbours, and so correlates their noise. This gathers half pixels into
// whole ones along one axis, and keeps the variance. The halves give the noise's spectrum its aliases.
struct GatherNoise {
  std::uint32_t count;  // of pixels along the axis
  std::uint32_t stride;
  const float* weights;  // of the halves, from `reach` pixels before to as many after
  std::int32_t reach;
  const float* halves;
  float* wholes;

  SKIAGRAM_HD void operator()(std::uint64_t i) const {
    const auto own = static_cast<std::int32_t>(i / stride % count);
    const float* line = halves + (i / stride / count * count * 2 * stride + i % stride);
    float sum = 0;
    float power = 0;
    for (std::int32_t half = 2 * std::max(own - reach, 0);
         half < 2 * std::min(own + reach + 1, static_cast<std::int32_t>(count)); ++half) {
      const float weight = weights[half - 2 * (own - reach)];
      sum += weight * line[std::int64_t{half} * stride];
      power += weight * weight;
    }
    wholes[i] = sum * std::sqrt(2 / power);
  }
};

struct DevelopSignal {
  // The logarithm of a pixel that noise has left at or below zero.
  static constexpr double kDarkest = 1e-9;

  Electronics electronics;
  RawImage raw;
  const float* quantum_noise;  // may be null
  ImageQuantity quantity;
  float* values;

  SKIAGRAM_HD void operator()(std::uint64_t pixel) const {
    const Electronics& e = electronics;
    const double air = raw.air != nullptr ? raw.air[pixel] * e.photons_mm2 * e.gain : 0;
    double value =
        (raw.mean[pixel] * e.photons_mm2 + (quantum_noise != nullptr ? quantum_noise[pixel] : 0)) * e.gain;
    if (e.noise > 0) value += e.noise * e.random_for(pixel, 1).normals()[0];
    if (quantity == ImageQuantity::air) value = air;
    if (quantity == ImageQuantity::corrected && e.correction != Correction::none) {
      const double share = air > 0 ? value / air : 1;
      value = e.correction == Correction::log ? -std::log(share > kDarkest ? share : kDarkest) : share;
    }
    values[pixel] = static_cast<float>(value);
  }
};

}  // namespace skiagram
