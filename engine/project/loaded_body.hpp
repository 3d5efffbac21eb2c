#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/geometry/mesh.hpp"
#include "engine/geometry/voxel_volume.hpp"
#include "engine/project/acquisition.hpp"
#include "engine/project/project.hpp"

namespace skiagram {

// Separates the organs in the name of a label that belongs to several.
inline constexpr char kOrganSeparator = '|';

struct Label {
  std::string name;
  std::string material;      // empty in a CT leaves it to the calibration
  double density_g_cm3 = 0;  // 0 takes the voxel's or the material's
  bool is_outside = false;   // filled with the surroundings
};

enum class Sex : std::uint8_t { male, female };

// What effective dose needs to know of an ICRP 110 phantom.
struct ReferenceAdult {
  Sex sex = Sex::male;
  std::map<std::uint32_t, double> red_marrow;  // the share of an organ's mass, by its label
};

// What a body's files hold.
struct LoadedBody {
  std::shared_ptr<const VoxelVolume> volume;
  std::shared_ptr<const Mesh> mesh;
  std::vector<Label> labels;
  std::vector<Material> materials;  // that those labels name
  std::optional<ReferenceAdult> adult;

  std::optional<Acquisition> acquisition;  // of a DICOM series
  std::string series;
  std::string frame_of_reference;
  std::vector<std::string> notes;  // on what was done to the image
  std::vector<std::string> doubts;

  // What a labelled CT was made from, so that another stroke need not read the files again.
  std::shared_ptr<const LoadedBody> unlabelled;
  std::shared_ptr<const VoxelVolume> painted_labels;
};

// The centre of the body in the coordinates of its file, in mm.
Vec3 centre_in_file(const Body& body, const LoadedBody& loaded);

// From the cube [-1, 1]^3 round the voxels or the mesh to the body's own coordinates.
Frame own_frame(const Body& body, const LoadedBody& loaded);

}  // namespace skiagram
