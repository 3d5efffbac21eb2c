#pragma once

#include <algorithm>

#include "engine/device/for_each.hpp"

namespace skiagram {

template <class Work>
__global__ void for_each_kernel(std::uint64_t count, Work work) {
  const std::uint64_t stride = std::uint64_t{gridDim.x} * blockDim.x;
  for (std::uint64_t i = std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += stride)
    work(i);
}

template <class Work>
void launch_for_each(std::uint64_t count, const Work& work) {
  constexpr std::uint64_t kThreads = 256;
  constexpr std::uint64_t kMostBlocks = 1 << 20;
  const auto blocks = static_cast<unsigned>(std::min((count + kThreads - 1) / kThreads, kMostBlocks));
  for_each_kernel<<<blocks, kThreads>>>(count, work);
}

}  // namespace skiagram
