#pragma once

#include <vector>

#include "engine/analysis/dose.hpp"

namespace skiagram {

// Points spread evenly through each region of the bodies, however small it is.
class OrganSamples {
 public:
  explicit OrganSamples(const Scene& scene);

  // Of each region's mass, the share that lies in the primary beam of some view.
  std::vector<double> covered_shares(const Project& project) const;

  // Fills in what the table's bodies say beside mass and energy. `to_world` is from the voxel coordinates of
  // `mgy`, which may be empty.
  void describe(DoseTable& table, std::span<const double> covered_shares, const EstimateGrid& mgy,
                const Frame& to_world) const;

 private:
  struct Sample {
    Vec3f point;  // from `origin_`
    float mm3;
    float density;
  };
  using Found = std::vector<std::pair<std::uint16_t, Sample>>;

  Found sample_solid(const Geometry& geometry, std::uint32_t number, std::size_t count) const;
  Found sample_voxels(const Geometry& geometry, std::uint32_t number, std::size_t count) const;
  void note_cut_organs(const Piece& piece);
  std::vector<float> histogram_of(const RegionSet& set, const EstimateGrid& mgy,
                                  const Frame& to_voxels) const;

  Vec3 origin_;
  std::vector<RegionSet> sets_;
  std::vector<std::vector<Sample>> by_region_;
  std::vector<bool> is_cut_;
};

}  // namespace skiagram
