#pragma once

#include <vtkActor.h>
#include <vtkImageData.h>
#include <vtkMatrix4x4.h>
#include <vtkPolyData.h>
#include <vtkSmartPointer.h>

#include <QColor>
#include <span>
#include <vector>

#include "engine/core/frame.hpp"

namespace skiagram::ui {

using Mesh = vtkSmartPointer<vtkPolyData>;
using Outline = std::vector<Vec3>;

vtkSmartPointer<vtkMatrix4x4> to_matrix(const Frame& frame);

Mesh transformed(vtkDataSet* mesh, const Frame& frame);
Mesh polylines(const std::vector<Outline>& lines);
Mesh polygons(const std::vector<Outline>& faces);

// The twelve edges of the image of [-1, 1]^3.
Mesh box_edges(const Frame& frame);

// Sample i lies at i + 0.5. A border of zeros closes every surface.
vtkSmartPointer<vtkImageData> padded_image(std::span<const float> values, Index3 size);
vtkSmartPointer<vtkImageData> smoothed(vtkImageData* image, double voxels);
Mesh isosurface(vtkImageData* image, double value);

vtkSmartPointer<vtkActor> lit_actor(const Mesh& mesh, QColor colour, double opacity = 1);
vtkSmartPointer<vtkActor> flat_actor(const Mesh& mesh, QColor colour, double opacity = 1,
                                     float line_width = 1.5F);

}  // namespace skiagram::ui
