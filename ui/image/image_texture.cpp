#include "ui/image/image_texture.hpp"

#include <cuda_gl_interop.h>
#include <cuda_runtime_api.h>

#include <algorithm>
#include <array>

namespace skiagram::ui {
namespace {

// Not so on hybrid laptops and remote displays.
bool drives_this_context(const Device& device) {
  std::array<int, 16> cards{};
  unsigned count = 0;
  return device.is_cuda() &&
         cudaGLGetDevices(&count, cards.data(), cards.size(), cudaGLDeviceListAll) == cudaSuccess &&
         std::count(cards.begin(), cards.begin() + count, device.cuda_index) > 0;
}

}  // namespace

void ImageTexture::fill(const Buffer<float>& values, int columns, int rows) {
  if (!texture_ || texture_->width() != columns || texture_->height() != rows || device_ != values.device()) {
    create(values.device(), columns, rows);
  }
  if (uses_interop()) {
    copy_on_card(values);
  } else if (device_.is_cuda()) {
    texture_->setData(QOpenGLTexture::Red, QOpenGLTexture::Float32, values.download().data());
  } else {
    texture_->setData(QOpenGLTexture::Red, QOpenGLTexture::Float32, values.data());
  }
}

void ImageTexture::create(const Device& device, int columns, int rows) {
  release();
  device_ = device;
  texture_ = std::make_unique<QOpenGLTexture>(QOpenGLTexture::Target2D);
  texture_->setFormat(QOpenGLTexture::R32F);
  texture_->setSize(columns, rows);
  texture_->setMinMagFilters(QOpenGLTexture::Nearest, QOpenGLTexture::Nearest);
  texture_->setWrapMode(QOpenGLTexture::ClampToEdge);
  texture_->allocateStorage(QOpenGLTexture::Red, QOpenGLTexture::Float32);
  activate(device);
  if (!drives_this_context(device) ||
      cudaGraphicsGLRegisterImage(&shared_, texture_->textureId(), GL_TEXTURE_2D,
                                  cudaGraphicsRegisterFlagsWriteDiscard) != cudaSuccess) {
    shared_ = nullptr;
  }
}

void ImageTexture::copy_on_card(const Buffer<float>& values) {
  constexpr const char* kDoing = "showing the image";
  const std::size_t row_bytes = sizeof(float) * texture_->width();
  cudaArray_t array = nullptr;
  activate(device_);
  check_cuda(cudaGraphicsMapResources(1, &shared_, cudaStreamPerThread), kDoing);
  check_cuda(cudaGraphicsSubResourceGetMappedArray(&array, shared_, 0, 0), kDoing);
  check_cuda(cudaMemcpy2DToArrayAsync(array, 0, 0, values.data(), row_bytes, row_bytes, texture_->height(),
                                      cudaMemcpyDeviceToDevice, cudaStreamPerThread),
             kDoing);
  check_cuda(cudaGraphicsUnmapResources(1, &shared_, cudaStreamPerThread), kDoing);
  // The worker may reuse the snapshot once the view lets go of it.
  check_cuda(cudaStreamSynchronize(cudaStreamPerThread), kDoing);
}

void ImageTexture::release() {
  if (shared_ != nullptr) cudaGraphicsUnregisterResource(shared_);
  shared_ = nullptr;
  texture_.reset();
}

}  // namespace skiagram::ui
