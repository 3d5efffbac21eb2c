#pragma once

#include "engine/photon/binned_image.hpp"
#include "engine/photon/forced_detection.hpp"
#include "engine/photon/ray_order.hpp"
#include "engine/tally/pair_sum.hpp"

namespace skiagram {

// The planes of the coarse counters to be added together, a bit each.
using PlaneSet = std::uint32_t;

struct CoarseCounters {
  CoarseScorer layout;
  CounterView counters;
  std::uint64_t histories;

  // Histories run from 0, so the groups' sizes follow from their number.
  SKIAGRAM_HD std::uint64_t size_of(std::uint32_t group) const {
    return (histories + CoarseScorer::kGroupCount - 1 - group) / CoarseScorer::kGroupCount;
  }

  SKIAGRAM_HD double sum(std::uint32_t group, std::uint32_t layer, PlaneSet planes, std::uint32_t bin) const {
    double all = 0;
    for (std::uint32_t plane = 0; plane < CoarseScorer::kPlanes; ++plane) {
      if ((planes >> plane & 1U) != 0) all += counters[layout.index(group, layer, plane, bin)];
    }
    return all;
  }
};

// A bin and its three neighbours towards higher numbers. Their errors are not independent, since one history
// sends probes to them all.
struct ScatterPatch {
  std::array<double, 4> means;
  std::array<std::array<double, 4>, 4> covariances;
};

// Item i is the patch of bin i.
struct EstimatePatches {
  CoarseCounters coarse;
  std::uint32_t layer;
  PlaneSet planes;
  double unit;
  ScatterPatch* patches;

  SKIAGRAM_HD void operator()(std::uint64_t i) const {
    const CoarseScorer& layout = coarse.layout;
    const Index3 first = grid_index(i, {layout.columns, layout.rows, 1});
    ScatterPatch sums{};
    double groups = 0;
    for (std::uint32_t group = 0; group < CoarseScorer::kGroupCount && coarse.size_of(group) > 0; ++group) {
      std::array<double, 4> values{};
      for (std::uint32_t corner = 0; corner < 4; ++corner) {
        const std::uint32_t bin = std::min(first.y + (corner >> 1), layout.rows - 1) * layout.columns +
                                  std::min(first.x + (corner & 1U), layout.columns - 1);
        values[corner] = unit * coarse.sum(group, layer, planes, bin);
      }
      groups += 1;
      for (std::uint32_t a = 0; a < 4; ++a) {
        sums.means[a] += values[a] / static_cast<double>(coarse.histories);
        for (std::uint32_t b = 0; b < 4; ++b)
          sums.covariances[a][b] += values[a] * values[b] / static_cast<double>(coarse.size_of(group));
      }
    }
    for (std::uint32_t a = 0; a < 4 && groups > 0; ++a) {
      for (std::uint32_t b = 0; b < 4; ++b) {
        const double product = sums.means[a] * sums.means[b];
        double& covariance = sums.covariances[a][b];
        covariance = groups > 1
                         ? (covariance / static_cast<double>(coarse.histories) - product) / (groups - 1)
                         : product;
      }
    }
    patches[i] = sums;
  }
};

// An expected image, per mm2 and source photon: the ray-traced primary, and scatter interpolated between
// the centres of its bins.
struct ExpectedPixels {
  const Pair* primary_moments;
  RayOrder order;
  std::uint64_t rays;
  const ScatterPatch* patches;  // of the classes of scatter that will be asked for
  std::uint32_t bin_columns;
  std::uint32_t bin_rows;

  SKIAGRAM_HD Estimate estimate(ClassSet classes, std::uint64_t pixel) const {
    const auto column = static_cast<std::uint32_t>(pixel % order.columns);
    const auto row = static_cast<std::uint32_t>(pixel / order.columns);
    const Estimate direct = (classes & 1U) != 0 ? primary(column, row) : Estimate{};
    if (classes <= 1) return direct;
    const BetweenBins x(column, order.columns, bin_columns);
    const BetweenBins y(row, order.rows, bin_rows);
    const ScatterPatch& patch = patches[y.first * bin_columns + x.first];
    const auto weight = [&](std::uint32_t corner) { return x.weight(corner & 1U) * y.weight(corner >> 1); };
    double scatter = 0;
    double variance = direct.error * direct.error;
    for (std::uint32_t a = 0; a < 4; ++a) {
      scatter += weight(a) * patch.means[a];
      for (std::uint32_t b = 0; b < 4; ++b) variance += weight(a) * weight(b) * patch.covariances[a][b];
    }
    return {direct.mean + (scatter > 0 ? scatter : 0), variance > 0 ? std::sqrt(variance) : 0};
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
};

// Item i sums one row of bins for one group.
struct SumGroups {
  CoarseCounters coarse;
  PlaneSet planes;
  double* rows;  // by group and row of bins

  SKIAGRAM_HD void operator()(std::uint64_t i) const {
    const Index3 at = grid_index(i, {coarse.layout.rows, CoarseScorer::kGroupCount, 1});
    rows[i] = 0;
    for (std::uint32_t column = 0; column < coarse.layout.columns; ++column)
      rows[i] += coarse.sum(at.y, 0, planes, at.x * coarse.layout.columns + column);
  }
};

struct PrimaryMeanAndVariance {
  ExpectedPixels pixels;

  SKIAGRAM_HD Pair operator()(std::uint64_t pixel) const {
    const Estimate primary = pixels.estimate(1U, pixel);
    return {primary.mean, primary.error * primary.error};
  }
};

}  // namespace skiagram
