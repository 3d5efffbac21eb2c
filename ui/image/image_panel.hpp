#pragma once

#include <QWidget>

#include "ui/image/image_view.hpp"
#include "ui/model/simulation.hpp"

namespace skiagram::ui {

// The image view with its controls.
class ImagePanel : public QWidget {
 public:
  explicit ImagePanel(Simulation& simulation);

  ImageView& view() const { return *view_; }

 private:
  QString notice() const;

  Simulation* simulation_;
  ImageView* view_;
};

}  // namespace skiagram::ui
