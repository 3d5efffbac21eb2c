#pragma once

#include "app/cli/commands.hpp"
#include "engine/image/image.hpp"
#include "engine/project/project.hpp"

// What `info` and `convert` share.
namespace skiagram::cli {

// The body for the command's file, as its options describe it.
Body body_of(const Options& options);

// The values or labels of any volume.
Image image_of(const Body& body);

}  // namespace skiagram::cli
