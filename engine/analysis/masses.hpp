#pragma once

#include <vector>

#include "engine/analysis/density_sampler.hpp"
#include "engine/photon/scene.hpp"

namespace skiagram {

// Grams in each region, counting only what later bodies leave of it. Exact for a body that nothing
// overlaps; otherwise found by quasi-random sampling. The surroundings have none.
std::vector<double> region_masses(const Geometry& geometry, std::size_t regions);

// Whether a later piece may hide some of this one.
bool is_overlapped(const std::vector<Piece>& pieces, std::size_t number);

// Weighs the bodies in the voxels of a dose grid. Exact on a volume's own voxels; otherwise sampled, and 0
// for a voxel that the bodies fill too little of (under about 1 %) to be weighed.
class VoxelScales {
 public:
  VoxelScales(const Geometry& geometry, const DoseGrid& grid);

  double density_of(Index3 voxel) const;
  bool is_of_a_volume() const { return owner_ != nullptr; }

 private:
  const Geometry* geometry_;
  DoseGrid grid_;
  DensitySampler sampler_;
  const Piece* owner_ = nullptr;  // the volume whose voxels these are
  Bounds covered_;                // by later pieces, in the grid's coordinates
};

// Grams in each block of `binning` dose voxels a side.
std::vector<float> voxel_masses(const Geometry& geometry, const DoseGrid& grid, std::uint32_t binning = 1);

// The same for single voxels, with the sampling done on a device that holds the geometry.
std::vector<float> voxel_masses(const Geometry& geometry, const DoseGrid& grid, const Device& device,
                                const Geometry::View& on_device);

}  // namespace skiagram
