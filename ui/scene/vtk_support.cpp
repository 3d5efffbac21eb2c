#include "ui/scene/vtk_support.hpp"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkCubeSource.h>
#include <vtkCylinderSource.h>
#include <vtkFlyingEdges3D.h>
#include <vtkImageGaussianSmooth.h>
#include <vtkMatrix4x4.h>
#include <vtkNew.h>
#include <vtkPoints.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkQuadricClustering.h>
#include <vtkSphereSource.h>
#include <vtkTransform.h>
#include <vtkTransformFilter.h>

#include <algorithm>

namespace skiagram::ui {
namespace {

Polygons mesh_of(const std::vector<Outline>& outlines, void (vtkPolyData::*set_cells)(vtkCellArray*)) {
  const vtkNew<vtkPoints> points;
  const vtkNew<vtkCellArray> cells;
  for (const Outline& outline : outlines) {
    cells->InsertNextCell(static_cast<int>(outline.size()));
    for (const Vec3 point : outline)
      cells->InsertCellPoint(points->InsertNextPoint(point.x, point.y, point.z));
  }
  const Polygons mesh = Polygons::New();
  mesh->SetPoints(points);
  (mesh.Get()->*set_cells)(cells);
  return mesh;
}

vtkSmartPointer<vtkActor> new_actor() {
  const vtkNew<vtkPolyDataMapper> mapper;

  const auto actor = vtkSmartPointer<vtkActor>::New();
  actor->SetMapper(mapper);
  actor->GetProperty()->SetAmbient(0.3);
  actor->GetProperty()->SetDiffuse(0.7);
  return actor;
}

vtkSmartPointer<vtkMatrix4x4> to_matrix(const Frame& frame) {
  const auto matrix = vtkSmartPointer<vtkMatrix4x4>::New();
  for (int column = 0; const Vec3 vector : {frame.x, frame.y, frame.z, frame.origin}) {
    for (int row = 0; row < 3; ++row) matrix->SetElement(row, column, vector[row]);
    ++column;
  }
  return matrix;
}

}  // namespace

Polygons transformed(vtkDataSet* mesh, const Frame& frame) {
  const vtkNew<vtkTransform> transform;
  transform->SetMatrix(to_matrix(frame));
  const vtkNew<vtkTransformFilter> filter;
  filter->SetInputData(mesh);
  filter->SetTransform(transform);
  filter->Update();
  return filter->GetPolyDataOutput();
}

Polygons solid_mesh(Shape shape, const Frame& frame, int facets) {
  if (shape == Shape::box) {
    const vtkNew<vtkCubeSource> cube;
    cube->SetBounds(-1, 1, -1, 1, -1, 1);
    cube->Update();
    return transformed(cube->GetOutput(), frame);
  }
  if (shape == Shape::cylinder) {
    const vtkNew<vtkCylinderSource> cylinder;
    cylinder->SetRadius(1);
    cylinder->SetHeight(2);
    cylinder->SetResolution(facets);
    cylinder->Update();
    return transformed(cylinder->GetOutput(), frame * Frame::rotation({90, 0, 0}));
  }
  const vtkNew<vtkSphereSource> sphere;
  sphere->SetRadius(1);
  sphere->SetThetaResolution(facets);
  sphere->SetPhiResolution(facets / 2 + 1);
  sphere->Update();
  return transformed(sphere->GetOutput(), frame);
}

Polygons polylines(const std::vector<Outline>& lines) {
  return mesh_of(lines, &vtkPolyData::SetLines);
}
Polygons polygons(const std::vector<Outline>& faces) {
  return mesh_of(faces, &vtkPolyData::SetPolys);
}

Polygons triangles_of(const Mesh& mesh, const Frame& frame) {
  constexpr std::size_t kMostTriangles = 200'000;
  const vtkNew<vtkPoints> points;
  const vtkNew<vtkCellArray> cells;
  for (const auto& [a, b, c] : mesh.triangles())
    cells->InsertNextCell({points->InsertNextPoint(a.x, a.y, a.z), points->InsertNextPoint(b.x, b.y, b.z),
                           points->InsertNextPoint(c.x, c.y, c.z)});
  const vtkNew<vtkPolyData> whole;
  whole->SetPoints(points);
  whole->SetPolys(cells);
  if (mesh.triangles().size() <= kMostTriangles) return transformed(whole, frame);
  const vtkNew<vtkQuadricClustering> simplified;
  simplified->SetInputData(whole);
  simplified->SetNumberOfDivisions(128, 128, 128);
  simplified->Update();
  return transformed(simplified->GetOutput(), frame);
}

Polygons box_edges(const Frame& frame) {
  const Bounds cube = Bounds::around({}, {1, 1, 1});
  std::vector<Outline> edges;
  for (int corner = 0; corner < 8; ++corner) {
    for (const int along : {1, 2, 4}) {
      if ((corner & along) == 0)
        edges.push_back({frame.point(cube.corner(corner)), frame.point(cube.corner(corner | along))});
    }
  }
  return polylines(edges);
}

vtkSmartPointer<vtkImageData> padded_image(std::span<const float> values, Index3 size) {
  const Index3 padded = size + Index3{2, 2, 2};
  const auto image = vtkSmartPointer<vtkImageData>::New();
  image->SetDimensions(static_cast<int>(padded.x), static_cast<int>(padded.y), static_cast<int>(padded.z));
  image->SetOrigin(-0.5, -0.5, -0.5);
  image->AllocateScalars(VTK_FLOAT, 1);
  auto* samples = static_cast<float*>(image->GetScalarPointer());
  std::fill_n(samples, element_count(padded), 0.0F);
  for_each_index({}, size, [&](Index3 at) {
    samples[flat_index(at + Index3{1, 1, 1}, padded)] = values[flat_index(at, size)];
  });
  return image;
}

vtkSmartPointer<vtkImageData> smoothed(vtkImageData* image, double voxels) {
  const vtkNew<vtkImageGaussianSmooth> filter;
  filter->SetInputData(image);
  filter->SetStandardDeviation(voxels);
  filter->SetRadiusFactor(2);
  filter->Update();
  return filter->GetOutput();
}

Polygons isosurface(vtkImageData* image, double value) {
  const vtkNew<vtkFlyingEdges3D> filter;
  filter->SetInputData(image);
  filter->SetValue(0, value);
  filter->ComputeScalarsOff();
  filter->Update();
  return filter->GetOutput();
}

Actors actors_of(const std::vector<Surface>& surfaces, Actors reusable) {
  Actors actors = std::move(reusable);
  while (actors.size() < surfaces.size()) actors.push_back(new_actor());
  actors.resize(surfaces.size());
  for (std::size_t i = 0; const Surface& surface : surfaces) {
    vtkActor& actor = *actors[i++];
    actor.GetMapper()->SetInputDataObject(surface.mesh);
    actor.GetMapper()->SetScalarVisibility(
        surface.mesh && surface.mesh->GetCellData()->GetScalars() != nullptr ? 1 : 0);
    vtkProperty& look = *actor.GetProperty();
    look.SetColor(surface.colour.redF(), surface.colour.greenF(), surface.colour.blueF());
    look.SetOpacity(surface.opacity);
    look.SetLighting(surface.is_lit);
    look.SetLineWidth(surface.line_width);
  }
  return actors;
}

bool move_to(vtkActor& actor, const Frame& frame) {
  const vtkSmartPointer<vtkMatrix4x4> matrix = to_matrix(frame);
  if (std::equal(matrix->GetData(), matrix->GetData() + 16, actor.GetMatrix()->GetData())) return false;
  actor.SetUserMatrix(matrix);
  return true;
}

}  // namespace skiagram::ui
