#pragma once

#include <QWidget>

#include "engine/geometry/mesh.hpp"
#include "engine/project/project.hpp"

namespace skiagram::ui {

// Asks for the unit and the material. False if cancelled.
bool ask_about_mesh(QWidget* parent, const Mesh& mesh, const Project& project, Body& body);

// Draws the mesh from three sides, with its open edges in red.
void show_mesh_fault(QWidget* parent, const Mesh& mesh, const QString& message);

}  // namespace skiagram::ui
