#include "ui/support/long_task.hpp"

#include <QEventLoop>
#include <QMessageBox>
#include <QProgressDialog>
#include <QTimer>
#include <atomic>
#include <future>

namespace skiagram::ui {

void show_failure(QWidget* parent, const QString& title, const QString& message) {
  QMessageBox box(QMessageBox::Warning, title, message, QMessageBox::Ok, parent);
  box.setTextFormat(Qt::PlainText);
  box.exec();
}

bool run_long_task(QWidget* parent, const QString& title, const std::function<void(const Proceed&)>& work,
                   bool can_cancel) {
  constexpr int kSteps = 1000;
  std::atomic<double> done = 0;
  std::atomic<bool> cancelled = false;
  std::future<void> job = std::async(std::launch::async, work, [&](double fraction) {
    done = fraction;
    return !cancelled;
  });
  {
    QProgressDialog dialog(title + "…", can_cancel ? "Cancel" : QString(), 0, can_cancel ? kSteps : 0,
                           parent);
    dialog.setWindowModality(Qt::WindowModal);
    dialog.setMinimumDuration(300);
    QEventLoop loop;
    while (job.wait_for(std::chrono::milliseconds(5)) != std::future_status::ready) {
      loop.processEvents(dialog.isVisible() ? QEventLoop::AllEvents : QEventLoop::ExcludeUserInputEvents);
      if (!dialog.wasCanceled()) dialog.setValue(static_cast<int>(done * (kSteps - 1)));
      cancelled = dialog.wasCanceled();
    }
  }
  try {
    job.get();
    return true;
  } catch (const std::exception& error) {
    show_failure(parent, title + " failed", error.what());
    return false;
  }
}

}  // namespace skiagram::ui
