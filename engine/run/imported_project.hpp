#pragma once

#include "engine/photon/scene.hpp"

// From a user's file to a project that runs.
namespace skiagram {

// A volume of values is taken for a CT. No name comes from a volume's file, which may be a patient's.
Body body_for(const std::filesystem::path& file);

// Whether a volume that was loaded as a CT could hold labels instead.
bool may_be_labels(const LoadedBody& as_ct);

// The same body as labels. They get VICTRE's tissues if they are a breast of its, and otherwise air for label
// 0.
Body as_labels(Body body, const LoadedBody& as_ct);

// The box round a body that has been loaded, in the world.
Bounds bounds_in_world(const Body& body, const LoadedBody& loaded);

// A front-to-back view of the whole body, with dose on a grid of about two million voxels.
Project radiograph_of(Body body, const LoadedBody& loaded);

// Where the scene's imported bodies say that this one's coordinates lie; at the origin if there are none, or
// if it would be far from them.
Body placed_among(Body body, const LoadedBody& loaded, const Scene* scene);

}  // namespace skiagram
