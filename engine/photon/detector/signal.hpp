#pragma once

#include "engine/core/random.hpp"
#include "engine/device/buffer.hpp"
#include "engine/photon/detector/spread.hpp"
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

// The quantity is `signal`, `air` or `corrected`.
void develop_signal(const Device& device, const Electronics& electronics, RawImage raw,
                    ImageQuantity quantity, Buffer<float>& values);

// A pixel's departure from its mean, as Poisson's for the number of equal quanta that has the same variance.
struct SampleQuantumNoise {
  Electronics electronics;
  RawImage raw;
  float* noise;

  SKIAGRAM_HD void operator()(std::uint64_t pixel) const {
    if (raw.mean[pixel] <= 0 || raw.variance[pixel] <= 0) return;
    const double quantum = double{raw.variance[pixel]} / raw.mean[pixel];
    const double expected = raw.mean[pixel] * electronics.photons_mm2 / quantum;
    Random random = electronics.random_for(pixel, 0);
    double count = 0;
    if (expected > 64) {
      count = std::round(expected + std::sqrt(expected) * random.normals()[0]);
    } else {
      for (double waited = random.exponential(); waited < expected; waited += random.exponential()) ++count;
    }
    noise[pixel] = static_cast<float>((count - expected) * quantum);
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
        (raw.mean[pixel] * e.photons_mm2 + (quantum_noise != nullptr ? smoothed_noise(pixel) : 0)) * e.gain;
    if (e.noise > 0) value += e.noise * e.random_for(pixel, 1).normals()[0];
    if (quantity == ImageQuantity::air) value = air;
    if (quantity == ImageQuantity::corrected && e.correction != Correction::none) {
      const double share = air > 0 ? value / air : 1;
      value = e.correction == Correction::log ? -std::log(share > kDarkest ? share : kDarkest) : share;
    }
    values[pixel] = static_cast<float>(value);
  }

 private:
  // Blur shares each photon among neighbours, and so correlates their noise. The variance is kept.
  SKIAGRAM_HD double smoothed_noise(std::uint64_t pixel) const {
    const Electronics& e = electronics;
    const auto column = static_cast<std::int32_t>(pixel % e.columns);
    const auto row = static_cast<std::int32_t>(pixel / e.columns);
    const Spread across(static_cast<float>(column) + 0.5F, e.blur_columns);
    const Spread up(static_cast<float>(row) + 0.5F, e.blur_rows);
    double sum = 0;
    double power = 0;
    for (std::int32_t y = std::max(up.first, 0); y <= up.last && y < static_cast<std::int32_t>(e.rows); ++y) {
      for (std::int32_t x = std::max(across.first, 0);
           x <= across.last && x < static_cast<std::int32_t>(e.columns); ++x) {
        const double weight = across.share(x) * up.share(y);
        sum += weight * quantum_noise[std::uint64_t{e.columns} * y + x];
        power += weight * weight;
      }
    }
    return sum / std::sqrt(power);
  }
};

}  // namespace skiagram
