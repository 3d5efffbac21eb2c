#pragma once

#include "engine/geometry/voxel_volume.hpp"
#include "engine/image/image.hpp"

// Between images and the volumes that photons cross. A volume's axes are those nearest to LPS, whatever the
// order of its file.
namespace skiagram {

// The image must be square, and hold whole numbers from 0 to 65535.
VoxelVolume label_volume(Image image);

// The image must be square. Its values are kept to 1 HU, or to a 4095th of a narrow range of fractions.
VoxelVolume ct_volume(Image image);

// `labels` are of the type uint16, on the volume's voxels. Where the pairs of label and CT number are too
// many for two bytes, neighbouring CT numbers take their mean.
VoxelVolume with_labels(const VoxelVolume& ct, const Image& labels);

// A CT's labels on its own voxels, to be painted.
VoxelVolume labels_alone(const VoxelVolume& ct);

// Each in the coordinates of the volume's file, or else centred on the origin.
Frame voxels_to_file(const VoxelVolume& volume);
Image labels_of(const VoxelVolume& volume);

}  // namespace skiagram
