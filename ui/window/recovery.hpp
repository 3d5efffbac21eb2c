#pragma once

#include <QLockFile>
#include <QTemporaryDir>
#include <QTimer>

#include "ui/model/document.hpp"
#include "ui/support/latest_job.hpp"

namespace skiagram::ui {

// Keeps a copy of unsaved work in a folder of this window's own, which a normal exit removes.
class Recovery : public QObject {
 public:
  explicit Recovery(Document& document);

  std::filesystem::path folder() const { return folder_.path().toStdString(); }

  // Asks about the work of a window that was killed. True if it is now open.
  bool offer_lost_work(QWidget* parent);

 private:
  void save();

  Document* document_;
  QTemporaryDir folder_;
  QLockFile lock_;
  QTimer delay_;
  LatestJob job_;
};

}  // namespace skiagram::ui
