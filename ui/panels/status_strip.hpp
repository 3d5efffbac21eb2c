#pragma once

#include <QLabel>
#include <QProgressBar>
#include <QStatusBar>
#include <QToolButton>

#include "ui/model/simulation.hpp"

namespace skiagram::ui {

// The run's state, photons, rate, error and time left.
class StatusStrip : public QStatusBar {
 public:
  explicit StatusStrip(Simulation& simulation);

 private:
  QLabel* add_figure(const char* name, const QString& widest);
  void refresh();

  Simulation* simulation_;
  QLabel* state_;
  QLabel* photons_;
  QLabel* rate_;
  QLabel* error_;
  QLabel* time_;
  QProgressBar* bar_ = new QProgressBar;
  QLabel* reading_;
  QLabel* device_;
  QToolButton* cancel_ = new QToolButton;
};

}  // namespace skiagram::ui
