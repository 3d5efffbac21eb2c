#include "engine/photon/meters.hpp"

#include "engine/materials/energy_absorption.hpp"

namespace skiagram {

Frame meter_frame(const Meter& meter) {
  const Frame placed =
      Frame::translation(to_vec3(meter.center_mm)) * Frame::rotation(to_vec3(meter.rotation_deg));
  const double radius = meter.diameter_mm / 2;
  switch (meter.shape) {
    case MeterShape::sphere: return placed * Frame::scaling({radius, radius, radius});
    case MeterShape::disc: return placed * Frame{{radius, 0, 0}, {0, 0, -radius}, {0, 1, 0}, {}};
    case MeterShape::rectangle:
      return placed * Frame{{meter.sides_mm[0] / 2, 0, 0}, {0, 0, -meter.sides_mm[1] / 2}, {0, 1, 0}, {}};
    default: return placed * Frame::scaling(to_vec3(meter.size_mm) / 2);
  }
}

Shape meter_shape(const Meter& meter) {
  if (meter.shape == MeterShape::sphere) return Shape::ellipsoid;
  return meter.shape == MeterShape::cylinder || meter.shape == MeterShape::disc ? Shape::cylinder
                                                                                : Shape::box;
}

Meters::Meters(const std::vector<Meter>& meters, const Geometry& geometry, const EnergyGrid& grid,
               double highest_kev) {
  for (const Meter& meter : meters) {
    const Frame frame = meter_frame(meter);
    const double radius =
        meter.shape == MeterShape::sphere ? meter.diameter_mm / 2 : length(frame.vector({1, 1, 1}));
    const auto bins = static_cast<std::uint32_t>(std::ceil(highest_kev / meter.bin_kev - 1e-9));
    balls_.push_back({geometry.to_tracking(frame.origin), static_cast<float>(std::pow(radius + 0.01, 2))});
    records_.push_back({FrameF::from(frame.inverse() * geometry.tracking_to_world()), counters_per_group_,
                        bins, static_cast<float>(1 / meter.bin_kev),
                        meter.is_plane() ? 0 : static_cast<float>(2 * radius), meter_shape(meter)});
    counters_per_group_ += first_bin + 2 * bins;
    const Bounds reach = bounds_of(meter_shape(meter), geometry.tracking_to_world().inverse() * frame);
    for (int axis = 0; axis < 3; ++axis)
      reach_outside_ = reach_outside_ || reach.low[axis] < 0 || reach.high[axis] > geometry.size_mm()[axis];
  }
  for (std::size_t bin = 0; bin < grid.bins() && !meters.empty(); ++bin) {
    const GaussPoints points(grid, bin);
    kerma_.push_back(points.line(air_kerma_per_fluence(points.below) / kKermaUnitMgyMm2,
                                 air_kerma_per_fluence(points.above) / kKermaUnitMgyMm2));
  }
}

}  // namespace skiagram
