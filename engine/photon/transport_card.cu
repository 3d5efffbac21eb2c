#include <cuda_runtime.h>

#include "engine/core/errors.hpp"
#include "engine/device/for_each.cuh"
#include "engine/photon/detector/sensing.hpp"
#include "engine/photon/transport_card.hpp"

namespace skiagram {
namespace {

constexpr unsigned kWarp = 32;
constexpr unsigned kWholeWarp = 0xFFFFFFFFU;
constexpr unsigned kThreads = 128;

// The rate is flat from about 10 to 16.
constexpr int kFewFlying = 12;

// Histories and slots are claimed from all warps a block at a time, which keeps their counters uncontended.
constexpr std::uint32_t kClaim = 4 * kWarp;

// What a launch's warps share. A real sensor would double the kernel's registers, so photons that reach one
// are listed for a second kernel. The launch ends early when the list is nearly full.
struct Work {
  std::uint32_t* claimed;  // histories
  std::uint32_t* listed;   // slots of `contacts`
  Contact* contacts;
  std::uint32_t capacity;
  std::uint32_t enough;
};

__device__ unsigned lane() {
  return threadIdx.x % kWarp;
}
__device__ int rank_among(unsigned lanes) {
  return __popc(lanes & ((1U << lane()) - 1));
}

// Keeps a warp's lanes supplied with photons. Only a few lanes fall idle at a time, so all 32 emit together
// into shared memory, and the idle ones take from there.
template <class Needs>
class Magazine {
 public:
  using Slot = Emission<Needs::kScanner>;

  // Room for the photons that are left when the next 32 are made.
  static constexpr int kSpare = 8;

  __device__ Magazine(Slot* slots, const Work& work, std::uint32_t histories)
      : slots_(slots), work_(work), histories_(histories) {}

  __device__ bool exhausted() const { return loaded_ == 0 && next_ >= histories_; }

  // The whole warp calls this. An idle lane may have to wait for the next call.
  __device__ void serve(History<Needs>& history, bool idle) {
    const unsigned idle_lanes = __ballot_sync(kWholeWarp, idle);
    if (loaded_ < min(__popc(idle_lanes), kSpare + 1) && next_ < histories_) reload(history);
    const int slot = loaded_ - 1 - rank_among(idle_lanes);
    if (idle && slot >= 0) history.begin(slots_[slot]);
    loaded_ = max(loaded_ - __popc(idle_lanes), 0);
    __syncwarp();
  }

 private:
  __device__ std::uint32_t claim() const {
    if (Needs::kScanner && __ldcg(work_.listed) >= work_.enough) return histories_;
    return atomicAdd(work_.claimed, kClaim);
  }

  __device__ void reload(const History<Needs>& history) {
    if (next_ % kClaim == 0) next_ = __shfl_sync(kWholeWarp, lane() == 0 ? claim() : 0, 0);
    if (next_ + lane() < histories_) slots_[loaded_ + lane()] = history.emit(next_ + lane());
    loaded_ += static_cast<int>(min(histories_ - min(next_, histories_), kWarp));
    next_ += kWarp;
    __syncwarp();
  }

  Slot* slots_;
  const Work& work_;
  std::uint32_t histories_;
  std::uint32_t next_ = 0;
  int loaded_ = 0;
};

// A warp's place in the list of contacts. The whole warp calls both functions.
class ContactList {
 public:
  __device__ explicit ContactList(const Work& work) : work_(work) {}

  __device__ void add(bool has_one, const Contact& contact) {
    const unsigned adding = __ballot_sync(kWholeWarp, has_one);
    if (adding == 0) return;
    if (__popc(adding) > room()) {
      close();
      next_ = __shfl_sync(kWholeWarp, lane() == 0 ? atomicAdd(work_.listed, kClaim) : 0, 0);
    }
    if (has_one && next_ < work_.capacity) work_.contacts[next_ + rank_among(adding)] = contact;
    next_ += __popc(adding);
  }

  // Slots that stay empty have no energy.
  __device__ void close() const {
    for (unsigned slot = lane(); slot < room() && next_ < work_.capacity; slot += kWarp)
      work_.contacts[next_ + slot].kev = 0;
  }

 private:
  __device__ unsigned room() const { return (0U - next_) % kClaim; }

  const Work& work_;
  std::uint32_t next_ = 0;
};

// Persistent threads. Photons fly until few are left flying, so that the costly collisions find most lanes
// waiting for them.
template <class Needs>
__global__ void __launch_bounds__(kThreads, Needs::kScanner ? 9 : 0)
    transport_kernel(const Batch batch, const Work work) {
  using Slot = Magazine<Needs>::Slot;
  __shared__ std::aligned_storage_t<sizeof(Slot), alignof(Slot)> slots[kThreads / kWarp]
                                                                      [kWarp + Magazine<Needs>::kSpare];
  Magazine<Needs> magazine(reinterpret_cast<Slot*>(slots[threadIdx.x / kWarp]), work, batch.histories);
  ContactList contacts(work);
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
      contacts.add(hit.distance != kNever, history.contact(hit));
    } else if (hit.distance != kNever) {
      history.detect_ideally(hit);
    }
    __syncwarp();
    if (photon.stage == Stage::colliding) history.collide();
    __syncwarp();
    if (photon.stage == Stage::ended) history.end();
  } while (!magazine.exhausted() || lanes(photon.stage != Stage::idle) > 0);
  if constexpr (Needs::kScanner) contacts.close();
}

struct ExposeContacts {
  Batch batch;
  const Contact* contacts;

  __device__ void operator()(std::uint64_t i) const {
    if (contacts[i].kev > 0) expose(batch, contacts[i]);
  }
};

template <class Needs>
unsigned resident_blocks(const Device& card) {
  int processors = 0;
  int blocks_each = 0;
  check_cuda(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, card.cuda_index),
             "starting");
  check_cuda(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, transport_kernel<Needs>, kThreads, 0),
      "loading its code");
  return static_cast<unsigned>(processors * blocks_each);
}

}  // namespace

void CardTransport::run(const Device& card, const Batch& batch) {
  activate(card);
  if (counts_.size() == 0) counts_.reset(card, 2);
  check_cuda(cudaMemsetAsync(counts_.data(), 0, 2 * sizeof(std::uint32_t)), "starting a batch");
  with_features(batch, [&]<class Needs>() {
    const unsigned blocks = resident_blocks<Needs>(card);
    // A warp that has just claimed histories lists at most about three blocks of slots before it stops.
    const std::uint32_t reserve = blocks * (kThreads / kWarp) * 4 * kClaim;
    if (Needs::kScanner && contacts_.size() < 2 * reserve) contacts_.reset(card, 2 * reserve);
    const Work work{counts_.data(), counts_.data() + 1, contacts_.data(), 2 * reserve, reserve};

    for (bool is_done = false; !is_done;) {
      transport_kernel<Needs><<<blocks, kThreads>>>(batch, work);
      if (!Needs::kScanner) return;
      const std::vector<std::uint32_t> counts = counts_.download();
      if (counts[1] > work.capacity)
        throw RunError("Far more photons reached the detector than left the source. Run on the CPU.");
      if (counts[1] > 0) launch_for_each(counts[1], ExposeContacts{batch, work.contacts});
      check_cuda(cudaMemsetAsync(work.listed, 0, sizeof(std::uint32_t)), "continuing a batch");
      is_done = counts[0] >= batch.histories;
    }
  });
  synchronize(card);
}

}  // namespace skiagram
