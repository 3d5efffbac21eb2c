#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "engine/device/buffer.hpp"

namespace skiagram {

// Covers [0, count) with ranges on the CPU device's threads.
void for_each_range(const Device& cpu, std::uint64_t count,
                    const std::function<void(std::uint64_t first, std::uint64_t end)>& work);

// Defined in for_each.cuh. A .cu file instantiates it for each kind of work.
template <class Work>
void launch_for_each(std::uint64_t count, const Work& work);

// Calls work(i) for every i in [0, count) on the device, and waits.
template <class Work>
void for_each(const Device& device, std::uint64_t count, const Work& work) {
  if (count == 0) return;
  if (device.is_cuda()) {
    activate(device);
    launch_for_each(count, work);
    synchronize(device);
  } else {
    for_each_range(device, count, [&work](std::uint64_t first, std::uint64_t end) {
      for (std::uint64_t i = first; i < end; ++i) work(i);
    });
  }
}

}  // namespace skiagram
