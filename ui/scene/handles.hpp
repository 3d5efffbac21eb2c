#pragma once

#include <QColor>
#include <QString>
#include <functional>
#include <vector>

#include "engine/core/frame.hpp"
#include "engine/project/project.hpp"

namespace skiagram::ui {

enum class Tool : std::uint8_t { move, rotate, resize };

// How far a handle has been dragged since it was pressed.
struct Drag {
  Vec3 shift;
  double degrees = 0;
  bool snaps = false;
};

// Something to drag, and what that does to the project as it was when the drag began.
struct Handle {
  enum class Kind : std::uint8_t {
    free,   // moves in the plane of the screen
    arrow,  // along its axis
    grip,   // along its axis, from a face or an edge
    ring    // round its axis
  };

  Kind kind;
  Vec3 origin;
  Vec3 axis;
  QColor colour;
  QString name;
  std::function<void(Project&, const Drag&)> apply;
};

// The scanner's are placed at its own pose. It swings about the point of the beam nearest `middle`.
std::vector<Handle> source_handles(const Project& project, Tool tool, Vec3 middle);
std::vector<Handle> detector_handles(const Project& project, Tool tool, Vec3 middle);

std::vector<Handle> meter_handles(const Project& project, std::size_t index, Tool tool);

// `half_size` is the body's in its own coordinates.
std::vector<Handle> body_handles(const Project& project, std::size_t index, Tool tool, Vec3 half_size);

}  // namespace skiagram::ui
