#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

namespace skiagram {

// What has been allocated on a card through one Device and its copies.
struct MemoryLedger {
  std::atomic<std::uint64_t> bytes = 0;
  std::atomic<std::uint64_t> peak_bytes = 0;
};

// Where work runs: CPU threads or one CUDA card.
struct Device {
  static constexpr int kCpu = -1;

  int cuda_index = kCpu;
  int threads = 0;  // of the CPU; 0 takes all that the process may use
  std::string name = "CPU";
  std::shared_ptr<MemoryLedger> ledger;  // null for the CPU

  bool operator==(const Device& other) const {
    return cuda_index == other.cuda_index && threads == other.threads;
  }
  bool is_cuda() const { return cuda_index != kCpu; }
  std::string id() const { return is_cuda() ? "cuda:" + std::to_string(cuda_index) : "cpu"; }
};

Device cpu_device(int threads = 0);

// Makes the card current on the calling thread. Does nothing for the CPU.
void activate(const Device& device);

// Waits for the card's queued work and reports its failure. Does nothing for the CPU.
void synchronize(const Device& device);

// Throws a RunError that explains a CUDA status other than success. `doing` reads like "copying an image".
void check_cuda(int status, const char* doing);

}  // namespace skiagram
