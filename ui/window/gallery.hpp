#pragma once

#include <QListWidget>
#include <functional>

#include "engine/io/study.hpp"

namespace skiagram::ui {

// The built-in examples with their pictures. A click passes one's name, such as "chest", to `open`.
QListWidget* make_gallery(const std::function<void(const QString&)>& open);

Study open_example(const QString& name);

}  // namespace skiagram::ui
