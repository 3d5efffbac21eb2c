#pragma once

#include <vtkActor.h>
#include <vtkImageData.h>
#include <vtkPolyData.h>
#include <vtkSmartPointer.h>

#include <QColor>
#include <span>
#include <vector>

#include "engine/geometry/mesh.hpp"
#include "engine/geometry/shape.hpp"

namespace skiagram::ui {

using Polygons = vtkSmartPointer<vtkPolyData>;
using Outline = std::vector<Vec3>;

Polygons transformed(vtkDataSet* mesh, const Frame& frame);
Polygons solid_mesh(Shape shape, const Frame& frame, int facets);
Polygons polylines(const std::vector<Outline>& lines);
Polygons polygons(const std::vector<Outline>& faces);

// Simplified if there are too many to draw quickly.
Polygons triangles_of(const Mesh& mesh, const Frame& frame);

// The twelve edges of the image of [-1, 1]^3.
Polygons box_edges(const Frame& frame);

// Sample i lies at i + 0.5. A border of zeros closes every surface.
vtkSmartPointer<vtkImageData> padded_image(std::span<const float> values, Index3 size);
vtkSmartPointer<vtkImageData> smoothed(vtkImageData* image, double voxels);
Polygons isosurface(vtkImageData* image, double value);

// A mesh, and how to draw it. Colours of its own cells override `colour`.
struct Surface {
  Polygons mesh;
  QColor colour;
  double opacity = 1;
  bool is_lit = true;
  float line_width = 1;
};

inline Surface unlit(const Polygons& mesh, QColor colour, double opacity = 1, float line_width = 1.5F) {
  return {mesh, colour, opacity, false, line_width};
}

using Actors = std::vector<vtkSmartPointer<vtkActor>>;

// One for each surface. Those of `reusable` are used first, since a new actor's first frame is slow.
Actors actors_of(const std::vector<Surface>& surfaces, Actors reusable = {});

// False if it was there already.
bool move_to(vtkActor& actor, const Frame& frame);

}  // namespace skiagram::ui
