#pragma once

#include <array>

#include "engine/geometry/ray_trace.hpp"
#include "engine/photon/batch.hpp"
#include "engine/photon/ray_order.hpp"
#include "engine/photon/spectral_quadrature.hpp"
#include "engine/tally/pair_sum.hpp"

namespace skiagram {

// Optical depth at each energy. Path lengths are gathered by material first, and the spectrum applied after.
class RayDepths {
 public:
  SKIAGRAM_HD explicit RayDepths(const SpectralQuadrature::View& spectrum) : spectrum_(spectrum) {
    for (std::uint32_t node = 0; node < spectrum.count; ++node) depths_[node] = 0;
  }

  SKIAGRAM_HD void add(Matter matter, float mm) {
    std::uint32_t slot = 0;
    while (slot < used_ && materials_[slot] != matter.material) ++slot;
    if (slot == kSlots) {
      finish();
      slot = 0;
    }
    if (slot == used_) {
      materials_[used_] = matter.material;
      paths_[used_++] = 0;
    }
    paths_[slot] += matter.density * mm;
  }

  SKIAGRAM_HD const float* finish() {
    for (; used_ > 0; --used_) {
      const float* attenuation = spectrum_.attenuation + materials_[used_ - 1] * spectrum_.count;
      const float path = paths_[used_ - 1];
      for (std::uint32_t node = 0; node < spectrum_.count; ++node) depths_[node] += path * attenuation[node];
    }
    return depths_.data();
  }

 private:
  static constexpr std::uint32_t kSlots = 16;

  SpectralQuadrature::View spectrum_;
  std::uint32_t used_ = 0;
  std::array<std::uint32_t, kSlots> materials_;
  std::array<float, kSlots> paths_;
  std::array<float, SpectralQuadrature::kMostNodes> depths_;
};

// Traces rays from random points of the focal spot to random points of the pixels. Item i takes all of one
// pixel's rays in the range, in order, so that the sums need no atomics and repeat exactly.
struct PrimaryRays {
  Batch batch;
  SpectralQuadrature::View spectrum;
  RayOrder order;
  std::uint64_t first_ray;
  std::uint64_t end_ray;
  Pair* moments;  // by pixel, of keV/mm2 per source photon

  SKIAGRAM_HD void operator()(std::uint64_t i) const {
    const Index3 at = order.pixel_of(first_ray + i);
    if (at.x >= order.columns || at.y >= order.rows) return;
    Pair& sums = moments[at.y * order.columns + at.x];
    for (std::uint64_t ray = first_ray + i; ray < end_ray; ray += order.rays_per_pass()) {
      // The top bit keeps these streams apart from the histories'.
      Random random(batch.seed, batch.view, ray | std::uint64_t{1} << 63);
      const double signal = sample(at, random);
      sums = sums + Pair{signal, signal * signal};
    }
  }

  SKIAGRAM_HD double sample(Index3 pixel, Random& random) const {
    const Beam& beam = batch.beam;
    const Detector& detector = batch.detector;
    const Beam::Spot spot = beam.sample_spot(random);
    // Only the part of the pixel that the field lights, measured from the spot.
    const auto lit = [&](std::uint32_t index, std::uint32_t count, float pitch, float offset, float slope) {
      const float edge = (static_cast<float>(index) - 0.5F * static_cast<float>(count)) * pitch - offset;
      return Chord{fast::max(edge, -slope * detector.distance_mm),
                   fast::min(edge + pitch, slope * detector.distance_mm)};
    };
    const Chord across = lit(pixel.x, detector.columns, detector.column_mm, spot.across, beam.tan_half_width);
    const Chord up = lit(pixel.y, detector.rows, detector.row_mm, spot.up, beam.tan_half_height);
    if (across.entry >= across.exit || up.entry >= up.exit) return 0;

    const auto within = [&](Chord span) { return span.entry + (span.exit - span.entry) * random.uniform(); };
    const float u = within(across);
    const Vec3f line = beam.across * u + beam.up * within(up) + beam.forward * detector.distance_mm;
    const float length = std::sqrt(dot(line, line));
    const float lit_share =
        (across.exit - across.entry) / detector.column_mm * ((up.exit - up.entry) / detector.row_mm);
    const double photons_per_mm2 =
        double{lit_share / beam.solid_angle} * detector.distance_mm / (double{length} * length * length);
    return photons_per_mm2 * transmitted(beam.point_of(spot), line / length, length);
  }

  // The detector's signal for each photon sent this way.
  SKIAGRAM_HD float transmitted(Vec3f origin, Vec3f direction, float length) const {
    const Geometry::View& geometry = batch.geometry;
    if (batch.detector.is_virtual) length = batch.world.distance_to_edge(origin, direction);
    Chord inside{0, length};
    inside.clip(origin, direction, {}, geometry.size_mm);
    const float in_box = fast::max(inside.exit - inside.entry, 0.0F);
    RayDepths depths(spectrum);
    depths.add(geometry.surroundings, length - in_box);
    const auto add = [&depths](Matter matter, float mm) { depths.add(matter, mm); };
    if (in_box > 0)
      RayTracer<decltype(add)>(geometry, origin + direction * inside.entry, direction, add)
          .trace({0, in_box});

    const float* depth = depths.finish();
    float signal = 0;
    for (std::uint32_t node = 0; node < spectrum.count; ++node) {
      const SpectralQuadrature::Node at = fast::load(spectrum.nodes + node);
      signal += at.photons * Detector::response(at.kev) * std::exp(-depth[node]);
    }
    return signal;
  }
};

}  // namespace skiagram
