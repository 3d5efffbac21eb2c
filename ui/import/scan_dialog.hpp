#pragma once

#include <QWidget>
#include <optional>

#include "engine/project/loaded_body.hpp"

namespace skiagram::ui {

// The project with a helical scan of one of its bodies. The dialog starts from the CT's tags, and asks for
// what they lack. Nothing if cancelled.
std::optional<Project> ask_for_ct_scan(QWidget* parent, const Project& project, std::size_t body,
                                       const LoadedBody& loaded);

}  // namespace skiagram::ui
