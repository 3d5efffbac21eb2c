#pragma once

#include <QString>
#include <functional>

class QWidget;

namespace skiagram::ui {

// Reports the fraction done, and returns false once the user has cancelled.
using Proceed = std::function<bool(double)>;

// Runs `work` on another thread while the window keeps painting but takes no edits. Progress shows if it
// takes long. Returns false, after telling the user why, if it throws.
bool run_long_task(QWidget* parent, const QString& title, const std::function<void(const Proceed&)>& work,
                   bool can_cancel = false);

void show_failure(QWidget* parent, const QString& title, const QString& message);

}  // namespace skiagram::ui
