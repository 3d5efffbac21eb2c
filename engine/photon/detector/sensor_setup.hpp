#pragma once

#include "engine/photon/detector/sensor_layer.hpp"
#include "engine/photon/view_geometry.hpp"

namespace skiagram {

// The detector's materials, as the scene's tables number them. Those that it lacks are vacuum.
struct DetectorMatter {
  Matter layer;
  Matter cover;
  Matter strip;
  Matter gap;

  bool operator==(const DetectorMatter&) const = default;
};

// Without its grid.
SensorLayer sensor_layer(const Sensor& sensor, const DetectorMatter& matter, double highest_kev);

AntiScatterGrid grid_in_view(const Project& project, const DetectorMatter& matter, std::uint32_t view);
bool has_grid(const Project& project, std::uint32_t view);

// The strips' height.
double grid_height_mm(const ScatterGrid& grid);

}  // namespace skiagram
