#include "engine/device/device.hpp"

#include <cuda_runtime_api.h>
#include <fmt/format.h>
#include <tbb/info.h>

#include <algorithm>

#include "engine/core/errors.hpp"

namespace skiagram {

Device cpu_device(int threads) {
  const int available = tbb::info::default_concurrency();
  const int used = threads > 0 ? threads : available;
  return {.threads = used, .name = fmt::format("CPU, {} thread{}", used, used == 1 ? "" : "s")};
}

void activate(const Device& device) {
  if (device.is_cuda()) check_cuda(cudaSetDevice(device.cuda_index), "starting");
}

void synchronize(const Device& device) {
  if (!device.is_cuda()) return;
  check_cuda(cudaGetLastError(), "launching a kernel");
  check_cuda(cudaStreamSynchronize(cudaStreamPerThread), "running a kernel");
}

void check_cuda(int status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Clears a failure that the card survives, so that the next run starts clean.
  const char* remedy = "Check the card with nvidia-smi, or run on the CPU.";
  if (status == cudaErrorMemoryAllocation) {
    remedy = "Close other programs that use the card, make the dose grid coarser, or run on the CPU.";
  } else if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion) {
    remedy =
        "This build has no code that the card and its driver can run. Update the driver, or rebuild with "
        "CUDAARCHS=native.";
  }
  throw RunError(fmt::format("The GPU failed while {}: {}. {}", doing,
                             cudaGetErrorString(static_cast<cudaError_t>(status)), remedy));
}

}  // namespace skiagram
