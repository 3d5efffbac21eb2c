#pragma once

#include <vtkActor.h>
#include <vtkImageData.h>
#include <vtkPolyData.h>
#include <vtkSmartPointer.h>

#include <QColor>
#include <span>
#include <vector>

#include "engine/geometry/shape.hpp"

namespace skiagram::ui {

using Mesh = vtkSmartPointer<vtkPolyData>;
using Outline = std::vector<Vec3>;

Mesh transformed(vtkDataSet* mesh, const Frame& frame);
Mesh solid_mesh(Shape shape, const Frame& frame, int facets);
Mesh polylines(const std::vector<Outline>& lines);
Mesh polygons(const std::vector<Outline>& faces);

// The twelve edges of the image of [-1, 1]^3.
Mesh box_edges(const Frame& frame);

// Sample i lies at i + 0.5. A border of zeros closes every surface.
vtkSmartPointer<vtkImageData> padded_image(std::span<const float> values, Index3 size);
vtkSmartPointer<vtkImageData> smoothed(vtkImageData* image, double voxels);
Mesh isosurface(vtkImageData* image, double value);

// A mesh, and how to draw it.
struct Surface {
  Mesh mesh;
  QColor colour;
  double opacity = 1;
  bool is_lit = true;
  float line_width = 1;
};

inline Surface unlit(const Mesh& mesh, QColor colour, double opacity = 1, float line_width = 1.5F) {
  return {mesh, colour, opacity, false, line_width};
}

using Actors = std::vector<vtkSmartPointer<vtkActor>>;

// One for each surface. Those of `reusable` are used first, since a new actor's first frame is slow.
Actors actors_of(const std::vector<Surface>& surfaces, Actors reusable = {});

// False if it was there already.
bool move_to(vtkActor& actor, const Frame& frame);

}  // namespace skiagram::ui
