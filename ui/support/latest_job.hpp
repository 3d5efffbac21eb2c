#pragma once

#include <QObject>
#include <QThreadPool>
#include <cstdint>
#include <utility>

namespace skiagram::ui {

// Does slow work off the UI thread, one piece at a time. A request that is still waiting is replaced by a
// newer one, so a drag never builds a backlog.
class LatestJob : public QObject {
 public:
  LatestJob() { pool_.setMaxThreadCount(1); }
  ~LatestJob() override {
    pool_.clear();
    pool_.waitForDone();
  }

  // `deliver` receives what `work` returns, on the UI thread, unless this job is gone by then.
  template <class Work, class Deliver>
  void start(Work work, Deliver deliver) {
    pool_.clear();
    pool_.start(
        [this, number = ++requested_, work = std::move(work), deliver = std::move(deliver)]() mutable {
          QMetaObject::invokeMethod(
              this,
              [this, number, deliver, result = work()]() mutable {
                delivered_ = number;
                deliver(std::move(result));
              },
              Qt::QueuedConnection);
        });
  }

  bool busy() const { return delivered_ != requested_; }

 private:
  QThreadPool pool_;
  std::uint64_t requested_ = 0;
  std::uint64_t delivered_ = 0;
};

}  // namespace skiagram::ui
