#include "engine/device/buffer.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

namespace skiagram {

Allocation::Allocation(const Device& device, std::size_t bytes) : device_(device), bytes_(bytes) {
  if (bytes == 0) return;
  void* data = nullptr;
  if (device.is_cuda()) {
    activate(device);
    check_cuda(cudaMalloc(&data, bytes), "reserving memory");
    data_ = {data, Release{true, device.ledger, bytes}};
    if (device.ledger)
      device.ledger->peak_bytes = std::max(device.ledger->peak_bytes.load(), device.ledger->bytes += bytes);
    clear();
  } else {
    // Unlike new, calloc leaves pages that are never written unmapped.
    data_ = {std::calloc(bytes, 1), Release{false}};
    if (!data_) throw std::bad_alloc();
  }
}

void Allocation::Release::operator()(void* data) const {
  if (on_card) {
    cudaFree(data);
    if (ledger) ledger->bytes -= bytes;
  } else {
    std::free(data);
  }
}

void Allocation::clear() {
  if (!data_) return;
  if (device_.is_cuda()) {
    activate(device_);
    check_cuda(cudaMemset(data(), 0, bytes_), "clearing memory");
  } else {
    std::memset(data(), 0, bytes_);
  }
}

void Allocation::write(const void* host_source, std::size_t offset, std::size_t bytes) {
  if (bytes == 0) return;
  std::byte* target = static_cast<std::byte*>(data()) + offset;
  if (device_.is_cuda()) {
    activate(device_);
    check_cuda(cudaMemcpy(target, host_source, bytes, cudaMemcpyHostToDevice), "receiving data");
  } else {
    std::memcpy(target, host_source, bytes);
  }
}

void Allocation::read(void* host_target, std::size_t offset, std::size_t bytes) const {
  if (bytes == 0) return;
  const std::byte* source = static_cast<const std::byte*>(data()) + offset;
  if (device_.is_cuda()) {
    activate(device_);
    check_cuda(cudaMemcpy(host_target, source, bytes, cudaMemcpyDeviceToHost), "returning data");
  } else {
    std::memcpy(host_target, source, bytes);
  }
}

}  // namespace skiagram
