#pragma once

#include <hpdf.h>

#include <memory>
#include <string>
#include <vector>

#include "engine/analysis/pictures.hpp"

namespace skiagram {

// Sets text, tables and pictures down A4 pages, one below the other. All text is UTF-8, and is only ever
// drawn.
class PdfPages {
 public:
  struct Column {
    std::string heading;
    double share;  // of the width
    bool is_number = false;
  };

  struct Captioned {
    Picture picture;
    std::string caption;
  };

  struct Line {
    std::string name;
    std::vector<std::array<double, 2>> points;
  };

  // `footer` is on every page.
  explicit PdfPages(std::string footer);

  void title(const std::string& text);
  void notice(const std::string& text);
  // `room` is the height in points that must follow it on its page.
  void heading(const std::string& text, double room = 60);
  void paragraph(const std::string& text, bool is_faint = false);
  void table(const std::vector<Column>& columns, const std::vector<std::vector<std::string>>& rows);

  // Side by side, at one scale.
  void pictures(const std::vector<Captioned>& all, double most_height);
  void colour_bar(const std::vector<Rgb>& colours, const std::string& high);

  // From 0 on both axes, with y in percent.
  void plot(const std::vector<Line>& lines, const std::string& x_title, const std::string& y_title);

  // The bytes of the file. Throws RunError.
  std::string finish();

 private:
  void make_room(double height);
  void write(const std::string& text, double x, double y, double size, Rgb colour, double anchor = 0);
  void fill(double x, double y, double width, double height, Rgb colour);
  void stroke(const std::vector<std::array<double, 2>>& points, double width, Rgb colour);
  void draw(const Picture& picture, double x, double y, double width, double height);
  void flow(const std::string& text, double size, Rgb colour, double indent = 0);
  double width_of(const std::string& text, double size) const;
  std::vector<std::string> wrapped(std::string text, double size, double width) const;

  std::string footer_;
  std::unique_ptr<std::remove_pointer_t<HPDF_Doc>, void (*)(HPDF_Doc)> document_;
  HPDF_Font font_ = nullptr;
  std::vector<HPDF_Page> pages_;
  HPDF_Page page_ = nullptr;
  double y_ = 0;  // where the next thing's top goes, in points from the bottom
};

}  // namespace skiagram
