#include "engine/project/loaded_body.hpp"

namespace skiagram {

Vec3 centre_in_file(const Body& body, const LoadedBody& loaded) {
  if (loaded.mesh) return loaded.mesh->bounds().centre() * body.unit_mm();
  return loaded.volume->place ? loaded.volume->place->frame.origin : Vec3{};
}

Frame own_frame(const Body& body, const LoadedBody& loaded) {
  const Vec3 stretch = to_vec3(body.stretch);
  const bool keeps_origin =
      body.anchor == Anchor::origin || (body.anchor == Anchor::automatic && loaded.mesh);
  Frame frame;
  if (loaded.mesh) {
    frame = Frame::scaling(stretch * body.unit_mm()) * loaded.mesh->cube_to_file();
  } else {
    frame = (loaded.volume->place ? loaded.volume->place->frame : Frame{}) *
            Frame::scaling(loaded.volume->extent_mm() * stretch / 2);
  }
  if (!keeps_origin) frame.origin = {};
  return frame;
}

}  // namespace skiagram
