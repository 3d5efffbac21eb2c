#include <type_traits>

#include "engine/photon/detector/sensing.hpp"

namespace skiagram {
namespace {

constexpr unsigned kWarp = 32;
constexpr unsigned kWholeWarp = 0xFFFFFFFFU;
constexpr unsigned kThreads = 128;
// The rate is flat from about 10 to 16.
constexpr int kFewFlying = 12;

// Keeps a warp's lanes supplied with photons. Only a few lanes fall idle at a time, so all 32 emit together
// into shared memory, and the idle ones take from there.
template <class Needs>
class Magazine {
 public:
  using Slot = Emission<Needs::kScanner>;

  __device__ Magazine(Slot* slots, std::uint32_t* claimed, std::uint32_t histories)
      : slots_(slots), claimed_(claimed), histories_(histories) {}

  __device__ bool exhausted() const { return loaded_ == 0 && next_ >= histories_; }

  // The whole warp calls this. An idle lane may have to wait for the next call.
  __device__ void serve(History<Needs>& history, bool idle) {
    const unsigned lane = threadIdx.x % kWarp;
    const unsigned idle_lanes = __ballot_sync(kWholeWarp, idle);
    if (loaded_ < min(__popc(idle_lanes), kSpare + 1) && next_ < histories_) reload(history, lane);
    const int slot = loaded_ - 1 - __popc(idle_lanes & ((1U << lane) - 1));
    if (idle && slot >= 0) history.begin(slots_[slot]);
    loaded_ = max(loaded_ - __popc(idle_lanes), 0);
    __syncwarp();
  }

  // Room for the photons that are left when the next 32 are made.
  static constexpr int kSpare = 8;

 private:
  // Histories are claimed from all warps a block at a time, which keeps the counter uncontended.
  static constexpr std::uint32_t kClaim = 4 * kWarp;

  __device__ void reload(const History<Needs>& history, unsigned lane) {
    if (next_ % kClaim == 0) next_ = __shfl_sync(kWholeWarp, lane == 0 ? atomicAdd(claimed_, kClaim) : 0, 0);
    if (next_ + lane < histories_) slots_[loaded_ + lane] = history.emit(next_ + lane);
    loaded_ += static_cast<int>(min(histories_ - min(next_, histories_), kWarp));
    next_ += kWarp;
    __syncwarp();
  }

  Slot* slots_;
  std::uint32_t* claimed_;
  std::uint32_t histories_;
  std::uint32_t next_ = 0;
  int loaded_ = 0;
};

// The opposite for the sensor: photons arrive a few at a time, and wait until most lanes can take one.
class SensorQueue {
 public:
  __device__ explicit SensorQueue(Arrival* slots) : slots_(slots) {}

  // The whole warp calls this.
  __device__ void offer(const Batch& batch, bool has_one, const Arrival& arrival, bool is_last) {
    const unsigned lane = threadIdx.x % kWarp;
    const unsigned offering = __ballot_sync(kWholeWarp, has_one);
    if (waiting_ + __popc(offering) > kWarp || is_last) {
      if (lane < waiting_) expose(batch, slots_[lane]);
      waiting_ = 0;
      __syncwarp();
    }
    if (has_one) slots_[waiting_ + __popc(offering & ((1U << lane) - 1))] = arrival;
    waiting_ += __popc(offering);
    __syncwarp();
  }

  __device__ bool empty() const { return waiting_ == 0; }

 private:
  Arrival* slots_;
  unsigned waiting_ = 0;
};

// Shared memory for `kCount` values in each warp.
template <class T, unsigned kCount>
__device__ T* warp_slots() {
  __shared__ std::aligned_storage_t<sizeof(T), alignof(T)> slots[kThreads / kWarp][kCount];
  return reinterpret_cast<T*>(slots[threadIdx.x / kWarp]);
}

// Persistent threads. Photons fly until few are left flying, so that the costly collisions find most lanes
// waiting for them.
template <class Needs>
__global__ void __launch_bounds__(kThreads) transport_kernel(const Batch batch, std::uint32_t* claimed) {
  Magazine<Needs> magazine(warp_slots<Emission<Needs::kScanner>, kWarp + Magazine<Needs>::kSpare>(), claimed,
                           batch.histories);
  SensorQueue queue(Needs::kScanner ? warp_slots<Arrival, kWarp>() : nullptr);
  Photon photon;
  History<Needs> history(batch, photon);
  const auto lanes = [](bool holds) { return __popc(__ballot_sync(kWholeWarp, holds)); };
  do {
    magazine.serve(history, photon.stage == Stage::idle);
    if (photon.stage == Stage::approaching) history.approach();
    do {
      __syncwarp();
      if (photon.stage == Stage::entering) history.enter_zone();
      __syncwarp();
      if (photon.stage == Stage::flying) history.fly();
    } while (lanes(photon.stage == Stage::entering || photon.stage == Stage::flying) > kFewFlying);
    const Detector::Hit hit = photon.stage == Stage::leaving ? history.leave() : Detector::Hit{};
    if constexpr (Needs::kScanner) {
      Arrival arrival;
      if (hit.distance != kNever) arrival = history.arrive(hit);
      queue.offer(batch, hit.distance != kNever, arrival, magazine.exhausted());
    } else if (hit.distance != kNever) {
      history.detect_ideally(hit);
    }
    __syncwarp();
    if (photon.stage == Stage::colliding) history.collide();
    __syncwarp();
    if (photon.stage == Stage::ended) history.end();
  } while (!magazine.exhausted() || lanes(photon.stage != Stage::idle) > 0 || !queue.empty());
}

}  // namespace

void transport_on_card(const Device& card, const Batch& batch, std::uint32_t* claimed) {
  activate(card);
  with_features(batch, [&]<class Needs>() {
    int processors = 0;
    int blocks_each = 0;
    check_cuda(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, card.cuda_index),
               "starting");
    check_cuda(
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, transport_kernel<Needs>, kThreads, 0),
        "loading its code");
    check_cuda(cudaMemsetAsync(claimed, 0, sizeof *claimed), "starting a batch");
    transport_kernel<Needs><<<processors * blocks_each, kThreads>>>(batch, claimed);
  });
  synchronize(card);
}

}  // namespace skiagram
