#include "engine/geometry/density_image.hpp"

#include "engine/geometry/voxel_editing.hpp"

namespace skiagram {

Image density_image(const Geometry& geometry, double spacing_mm) {
  const VoxelVolume volume =
      voxelised(geometry, spacing_mm, [](double) { return true; }).value_or(VoxelVolume{});
  const Frame to_world = Frame::translation(geometry.bounds().centre() - volume.extent_mm() / 2) *
                         Frame::scaling(volume.spacing_mm);
  Image image = Image::blank(volume.size, to_world, ValueType::float32);
  for (std::uint64_t voxel = 0; float& density : image.values<float>()) {
    const VoxelVolume::Kind& kind = volume.palette[volume.codes()[voxel++]];
    density = kind.label == Matter::kSurroundings ? 0 : kind.density;
  }
  return image;
}

}  // namespace skiagram
