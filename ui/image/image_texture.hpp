#pragma once

#include <QOpenGLTexture>
#include <memory>

#include "engine/device/buffer.hpp"

struct cudaGraphicsResource;

namespace skiagram::ui {

// A float texture that takes its pixels straight from the card's memory when the card also drives the
// display, and through the host otherwise. Its OpenGL context must be current for every call.
class ImageTexture {
 public:
  ImageTexture() = default;
  ImageTexture(const ImageTexture&) = delete;
  ImageTexture& operator=(const ImageTexture&) = delete;
  ~ImageTexture() { release(); }

  void fill(const Buffer<float>& values, int columns, int rows);
  void bind(unsigned unit) { texture_->bind(unit); }
  void release();
  bool uses_interop() const { return shared_ != nullptr; }

 private:
  void create(const Device& device, int columns, int rows);
  void copy_on_card(const Buffer<float>& values);

  std::unique_ptr<QOpenGLTexture> texture_;
  cudaGraphicsResource* shared_ = nullptr;
  Device device_;
};

}  // namespace skiagram::ui
