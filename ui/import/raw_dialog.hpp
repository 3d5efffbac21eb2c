#pragma once

#include <QWidget>

#include "engine/project/project.hpp"

namespace skiagram::ui {

// Asks how a file with no header is laid out, and shows three cuts through it meanwhile. False if cancelled.
bool ask_raw_layout(QWidget* parent, Body& body);

}  // namespace skiagram::ui
