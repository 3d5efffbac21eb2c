#include "engine/io/preview_png.hpp"

#include <png.h>

#include <vector>

#include "engine/analysis/pictures.hpp"
#include "engine/core/errors.hpp"

namespace skiagram {

std::string radiograph_png(std::span<const float> signal, std::uint32_t columns, std::uint32_t rows) {
  const std::vector<std::uint8_t> greys = radiograph_greys(signal);
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = columns;
  image.height = rows;
  image.format = PNG_FORMAT_GRAY;
  image.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  const png_int_32 bottom_up = -static_cast<png_int_32>(columns);
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, greys.data(), bottom_up, nullptr) == 0) {
    throw RunError(std::string("The preview could not be made: ") + image.message);
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace skiagram
