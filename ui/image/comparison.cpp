#include "ui/image/comparison.hpp"

#include <algorithm>
#include <cmath>

#include "ui/support/text.hpp"

namespace skiagram::ui {
namespace {

std::shared_ptr<const ImageSnapshot> with_values(const ImageSnapshot& like,
                                                 const std::vector<float>& values) {
  return std::make_shared<ImageSnapshot>(like.revision, like.choice, like.mode, like.view_number, like.view,
                                         like.histories, Buffer<float>(Device{}, values), like.range,
                                         like.unit, like.is_attenuation, like.equivalent_mas);
}

void compare(Picture& picture, const ImageSnapshot& pinned, bool as_ratio) {
  const float same = as_ratio ? 1 : 0;
  std::vector<float> values = picture.image->values.download();
  std::vector<float> departures(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const float before = pinned.values.data()[i];
    values[i] = as_ratio ? (before > 0 ? values[i] / before : 1) : values[i] - before;
    departures[i] = as_ratio ? std::abs(std::log(std::max(values[i], 1e-3F))) : std::abs(values[i]);
  }
  const float reach =
      std::max(display_range(departures).high, as_ratio ? 1e-3F : 1e-3F * picture.image->range.high);
  picture.image = with_values(*picture.image, values);
  picture.shading = {
      ColourMap::diverging,
      as_ratio ? DisplayRange{std::exp(-reach), std::exp(reach)} : DisplayRange{same - reach, same + reach},
      as_ratio};
  picture.unit = as_ratio ? "current / pinned" : "current − pinned, " + picture.unit;
}

}  // namespace

std::shared_ptr<const ImageSnapshot> pinned_copy(const ImageSnapshot& image) {
  return with_values(image, image.values.download());
}

Picture picture_of(const std::shared_ptr<const ImageSnapshot>& image, bool logarithmic,
                   const std::shared_ptr<const ImageSnapshot>& pinned, Comparison comparison) {
  if (!image) return {};
  const bool is_signal =
      image->choice.quantity == ImageQuantity::mean || image->choice.quantity >= ImageQuantity::signal;
  Picture picture{image,
                  nullptr,
                  {is_signal ? ColourMap::radiograph : ColourMap::heat,
                   {is_signal ? image->range.low : 0, image->range.high},
                   is_signal && logarithmic},
                  qt(image->unit),
                  image->mode == ImageMode::expected ? "Expected" : "Exposure"};
  if (image->is_attenuation) picture.shading = {ColourMap::grey, {0, image->range.high}, false};
  if (image->mode == ImageMode::exposure && image->equivalent_mas)
    picture.caption += QString(", as noisy as %1 mAs").arg(*image->equivalent_mas, 0, 'g', 2);
  if (!pinned || comparison == Comparison::off) return picture;
  if (pinned->choice != image->choice || pinned->unit != image->unit) {
    picture.caption += "; another kind of image is pinned";
  } else if (comparison == Comparison::side_by_side) {
    picture.beside = pinned;
    picture.shading.range = {std::min(picture.shading.range.low, pinned->range.low),
                             std::max(image->range.high, pinned->range.high)};
  } else if (pinned->view.columns != image->view.columns || pinned->view.rows != image->view.rows) {
    picture.caption += "; the pinned image has other pixels";
  } else {
    compare(picture, *pinned, comparison == Comparison::ratio);
  }
  return picture;
}

}  // namespace skiagram::ui
