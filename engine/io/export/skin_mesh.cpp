#include "engine/io/export/skin_mesh.hpp"

#include <fmt/format.h>

#include "engine/analysis/colours.hpp"

namespace skiagram {

std::vector<SkinFace> faces_of(const SkinDose& skin) {
  std::vector<SkinFace> faces;
  for (std::uint32_t point = 0; point < skin.points.size(); ++point) {
    for (int side = 0; side < 6; ++side) {
      if ((skin.points[point].open_faces >> side & 1U) == 0) continue;
      SkinFace& face = faces.emplace_back(SkinFace{{}, point});
      const double outward = side % 2 == 0 ? -0.5 : 0.5;
      for (std::size_t corner = 0; corner < 4; ++corner) {
        Vec3 offset;
        offset[side / 2] = outward;
        offset[(side / 2 + 1) % 3] = corner == 1 || corner == 2 ? outward : -outward;
        offset[(side / 2 + 2) % 3] = corner < 2 ? -0.5 : 0.5;
        face.corners.at(corner) = skin.points[point].place + skin.voxel.vector(offset).as<float>();
      }
    }
  }
  return faces;
}

std::string skin_ply(const SkinDose& skin, const Frame& to_file, const std::string& unit) {
  const std::vector<SkinFace> faces = faces_of(skin);
  std::string bytes = fmt::format(
      "ply\nformat binary_little_endian 1.0\ncomment Skiagram skin map: LPS in mm, dose in {}\nelement "
      "vertex {}\n"
      "property float x\nproperty float y\nproperty float z\nproperty float dose\nproperty uchar "
      "red\nproperty uchar green\nproperty uchar blue\n"
      "element face {}\nproperty list uchar uint vertex_indices\nend_header\n",
      unit, 4 * faces.size(), faces.size());
  const auto append = [&bytes](const auto& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  };
  for (const SkinFace& face : faces) {
    for (const Vec3f corner : face.corners) {
      append(to_file.point(corner.as<double>()).as<float>());
      append(skin.mgy[face.point]);
      append(skin_colour(skin.mgy[face.point], skin.peak_mgy.mean));
    }
  }
  for (std::uint32_t first = 0; first < 4 * faces.size(); first += 4) {
    append(std::uint8_t{4});
    append(std::array{first, first + 1, first + 2, first + 3});
  }
  return bytes;
}

}  // namespace skiagram
