#pragma once

#include "engine/photon/forced_detection.hpp"
#include "engine/photon/ray_order.hpp"
#include "engine/tally/pair_sum.hpp"

namespace skiagram {

struct CoarseCounters {
  CoarseScorer layout;
  CounterView counters;
  std::uint64_t histories;

  // Histories run from 0, so the groups' sizes follow from their number.
  template <class SumOfGroup>
  SKIAGRAM_HD Estimate over_groups(SumOfGroup sum_of_group) const {
    constexpr std::uint32_t kCount = CoarseScorer::kGroupCount;
    return estimate_from_groups(
        kCount, [this](std::uint32_t group) { return (histories + kCount - 1 - group) / kCount; },
        sum_of_group);
  }
};

// Item i is one plane of one layer in one bin.
struct EstimateCoarseBins {
  CoarseCounters coarse;
  double full_signal;
  double bin_mm2;
  Estimate* bins;

  SKIAGRAM_HD void operator()(std::uint64_t i) const {
    const bool is_variance =
        i / coarse.layout.index(0, 0, 1, 0) % CoarseScorer::kPlanes == CoarseScorer::kClasses;
    bins[i] = coarse.over_groups([&](std::uint32_t group) {
      return coarse.counters[coarse.layout.index(group, 0, 0, 0) + i];
    }) * (full_signal * (is_variance ? full_signal : 1) / bin_mm2);
  }
};

// An expected image, per mm2 and source photon: the ray-traced primary, and scatter interpolated between
// the centres of its bins.
struct ExpectedPixels {
  const Pair* primary_moments;
  RayOrder order;
  std::uint64_t rays;
  const Estimate* bins;
  std::uint32_t bin_columns;
  std::uint32_t bin_rows;

  SKIAGRAM_HD Estimate estimate(ClassSet classes, std::uint64_t pixel) const {
    const auto column = static_cast<std::uint32_t>(pixel % order.columns);
    const auto row = static_cast<std::uint32_t>(pixel / order.columns);
    const Estimate direct = (classes & 1U) != 0 ? primary(column, row) : Estimate{};
    const Between x(column, order.columns, bin_columns);
    const Between y(row, order.rows, bin_rows);
    double scatter = 0;
    double variance = direct.error * direct.error;
    for (std::uint32_t c = 0; c < CoarseScorer::kClasses; ++c) {
      for (std::uint32_t corner = 0; corner < 4 && (classes >> (c + 1) & 1U) != 0; ++corner) {
        const Estimate part = bins[(c * bin_rows + y.bin(corner >> 1)) * bin_columns + x.bin(corner & 1U)] *
                              (x.weight(corner & 1U) * y.weight(corner >> 1));
        scatter += part.mean;
        variance += part.error * part.error;
      }
    }
    return {direct.mean + (scatter > 0 ? scatter : 0), std::sqrt(variance)};
  }

  // A pixel that has no ray yet borrows from the nearest that has, and admits an error of 100 %.
  SKIAGRAM_HD Estimate primary(std::uint32_t column, std::uint32_t row) const {
    for (std::uint32_t block = 1; block <= RayOrder::kTile; block *= 2) {
      const std::uint32_t x = column / block * block;
      const std::uint32_t y = row / block * block;
      const std::uint64_t samples = order.samples_of(x, y, rays);
      if (samples == 0) continue;
      const Pair sums = primary_moments[std::uint64_t{y} * order.columns + x];
      return estimate_from_moments(sums.first, sums.second, static_cast<double>(samples));
    }
    return {};
  }

  // The two bins that a pixel is interpolated from; beyond the outermost centres the line goes on.
  struct Between {
    std::uint32_t first = 0;
    std::uint32_t step = 0;
    double fraction = 0;

    SKIAGRAM_HD Between(std::uint32_t pixel, std::uint32_t pixels, std::uint32_t bins) {
      if (bins < 2) return;
      const double place = (pixel + 0.5) * bins / pixels - 0.5;
      first = fast::clamped_index(static_cast<float>(place), bins - 1);
      step = 1;
      fraction = place - first;
    }
    SKIAGRAM_HD std::uint32_t bin(std::uint32_t side) const { return first + side * step; }
    SKIAGRAM_HD double weight(std::uint32_t side) const { return side == 0 ? 1 - fraction : fraction; }
  };
};

struct PrimaryMeanAndVariance {
  ExpectedPixels pixels;

  SKIAGRAM_HD Pair operator()(std::uint64_t pixel) const {
    const Estimate primary = pixels.estimate(1U, pixel);
    return {primary.mean, primary.error * primary.error};
  }
};

}  // namespace skiagram
