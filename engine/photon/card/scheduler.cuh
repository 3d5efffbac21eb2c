#pragma once

#include <cuda_runtime.h>

#include "engine/device/for_each.cuh"
#include "engine/photon/card/rack.cuh"
#include "engine/photon/transport.hpp"

// Runs an errand on a card. It holds no physics: it only decides which stage a warp runs next.
namespace skiagram::card {

inline constexpr std::uint32_t kListBlock = 2 * kWarp;

// What a launch's warps share.
struct Work {
  enum Count : std::uint8_t { started, listed, suspended, all_counts };

  std::uint32_t photons;
  std::uint32_t* counts;
  void* list;
  std::uint32_t enough;  // a warp that has listed beyond this stops until the next launch
  void* saved;           // by warp
  bool resumes;
};

// Persistent threads, each of which follows one photon inside the box round the bodies. What happens outside
// it is rare for any one lane, so a lane trades such a photon for a fresh one in the warp's rack. When the
// rack has no fresh ones left, all 32 lanes serve it together.
template <class Errand>
class Scheduler {
 public:
  using Needs = Errand::Needs;
  static constexpr bool kHasList = !kLists<Errand, std::monostate>;

  // The rate is flat for some way round these. A probe has no collision to wait for.
  static constexpr int kFewFlying = Needs::kProbe ? 20 : (Needs::kMeanDose ? 16 : 12);

  using Starts = Tickets<Needs::kProbe ? 16 * kWarp : 4 * kWarp>;

  // A warp between two launches.
  struct Saved {
    Rack<Needs> rack;
    Rack<Needs> lanes;
    float2 zones[kWarp];
    HeldDose held[kWarp];
    Starts starts;
    int fresh;
    bool is_suspended;
  };

  __device__ Scheduler(const Errand& errand, const Work& work, Rack<Needs>& rack)
      : errand_(errand), work_(work), rack_(rack) {}

  __device__ void run() {
    Photon& photon = photon_;
    History<Needs> history(errand_.batch, photon);
    restore();
    while (trade()) {
      // The vote keeps the compiler from running this rare case in every round.
      if (lanes_where(photon.stage == Stage::colliding) != 0 && photon.stage == Stage::colliding)
        history.meet_surroundings();
      // Photons fly until few are left flying, so that the costly collisions find most lanes waiting.
      do {
        __syncwarp();
        if (photon.stage == Stage::entering) history.enter_zone();
        __syncwarp();
        if (photon.stage == Stage::flying) history.fly();
      } while (__popc(lanes_where(photon.is_under_way())) > kFewFlying);
      if constexpr (kLists<Errand, Site>) list(photon.stage == Stage::colliding, Site::of(photon));
      if (photon.stage == Stage::colliding) history.collide();
      __syncwarp();
      if (photon.stage == Stage::ended) history.end();
      if (photon.is_outside()) history.release_dose();
    }
    save();
  }

 private:
  __device__ bool has_started_all() const { return starts_.next() >= work_.photons; }
  __device__ bool is_suspended() const { return kHasList && places_.next() > work_.enough; }

  // False when the warp has nothing more to do in this launch.
  __device__ bool trade() {
    bool wants = photon_.is_outside();
    for (unsigned wanting = lanes_where(wants); !is_suspended(); wanting = lanes_where(wants)) {
      if (wanting == 0) return true;
      if (fresh_ == 0 && !serve_rack()) return false;
      const int slot = fresh_ - 1 - static_cast<int>(rank_among(wanting));
      if (wants && slot >= 0) rack_.swap(slot, photon_);
      wants = wants && slot < 0;
      fresh_ = max(fresh_ - __popc(wanting), 0);
      __syncwarp();
    }
    return false;
  }

  // False if no photon is left.
  __device__ bool serve_rack() {
    Photon photon;
    rack_.get(lane(), photon);
    if (has_started_all() && lanes_where(photon.stage != Stage::idle || photon_.stage != Stage::idle) == 0)
      return false;
    History<Needs> history(errand_.batch, photon);
    const Detector::Hit hit = photon.stage == Stage::leaving ? history.leave() : Detector::Hit{};
    if constexpr (kLists<Errand, Contact>) {
      list(hit.distance != kNever, history.contact(hit));
    } else if (hit.distance != kNever) {
      errand_.arrive(photon, hit);
    }
    if (photon.stage == Stage::ended && photon.waiting.kev == 0) photon.stage = Stage::idle;
    if (!has_started_all()) {
      const std::uint32_t index =
          starts_.take(lanes_where(photon.stage == Stage::idle), work_.counts + Work::started);
      if (photon.stage == Stage::idle && index < work_.photons) errand_.start(photon, index);
    }
    __syncwarp();
    if (photon.stage == Stage::approaching) history.approach();

    // Towards the end an empty slot counts as fresh, so that lanes can still give up their photons.
    const bool is_fresh = !photon.is_outside() || (photon.stage == Stage::idle && has_started_all());
    const unsigned fresh = lanes_where(is_fresh);
    fresh_ = __popc(fresh);
    rack_.put(is_fresh ? rank_among(fresh) : fresh_ + rank_among(~fresh), photon);
    __syncwarp();
    return true;
  }

  __device__ Errand::Listed* items() const { return static_cast<Errand::Listed*>(work_.list); }

  __device__ void list(bool has_one, const Errand::Listed& item) {
    const unsigned adding = lanes_where(has_one);
    if (adding == 0) return;
    const std::uint32_t place = places_.take(adding, work_.counts + Work::listed);
    if (has_one) items()[place] = item;
  }

  __device__ Saved& saved() const {
    return static_cast<Saved*>(work_.saved)[(blockIdx.x * blockDim.x + threadIdx.x) / kWarp];
  }

  __device__ void restore() {
    Photon racked;
    if (kHasList && work_.resumes && saved().is_suspended) {
      const Saved& warp = saved();
      warp.rack.get(lane(), racked);
      warp.lanes.get(lane(), photon_);
      photon_.zone_end = warp.zones[lane()].x;
      photon_.majorant = warp.zones[lane()].y;
      if (Needs::kDose) photon_.held = warp.held[lane()];
      starts_ = warp.starts;
      fresh_ = warp.fresh;
    }
    rack_.put(lane(), racked);
    __syncwarp();
  }

  __device__ void save() {
    if constexpr (kHasList) {
      // Places that stay empty have no energy.
      for (std::uint32_t place = lane(); place < places_.left(); place += kWarp)
        items()[places_.next() + place].kev = 0;
      Saved& warp = saved();
      if (lane() == 0) warp.is_suspended = is_suspended();
      if (!is_suspended()) return;
      Photon racked;
      rack_.get(lane(), racked);
      warp.rack.put(lane(), racked);
      warp.lanes.put(lane(), photon_);
      warp.zones[lane()] = {photon_.zone_end, photon_.majorant};
      if (Needs::kDose) warp.held[lane()] = photon_.held;
      if (lane() > 0) return;
      warp.starts = starts_;
      warp.fresh = fresh_;
      atomicAdd(work_.counts + Work::suspended, 1);
    }
  }

  const Errand& errand_;
  const Work& work_;
  Rack<Needs>& rack_;
  Photon photon_;
  Starts starts_;
  int fresh_ = 0;  // the rack's first slots
  Tickets<kListBlock> places_;
};

// Fewer registers let more warps hide each other's waits, until spills cost more than that gains.
template <class Needs>
inline constexpr int kRegisters = Needs::kLookup == Lookup::meshes || (Needs::kScanner && !Needs::kProbe)
                                      ? 64
                                      : (Needs::kDose || Needs::kFluorescence || Needs::kProbe ? 56 : 48);

template <class Errand>
__global__ void __maxnreg__(kRegisters<typename Errand::Needs>)
    transport_kernel(const Errand errand, const Work work) {
  extern __shared__ uint4 racks[];
  static_assert(sizeof(Rack<typename Errand::Needs>) % (kWarp * sizeof(float)) == 0,
                "Host and card must agree on its size.");
  Scheduler<Errand>(errand, work, reinterpret_cast<Rack<typename Errand::Needs>*>(racks)[threadIdx.x / kWarp])
      .run();
}

struct LaunchShape {
  int blocks = 0;
  int threads = 0;
  std::size_t shared_bytes = 0;
};

// As many threads as the card holds at once. What their racks leave of the shared memory serves as cache.
template <class Errand>
LaunchShape fill_card(const Device& card) {
  constexpr int kMostThreads = 640;
  const auto rack_bytes = [](int threads) { return threads / kWarp * sizeof(Rack<typename Errand::Needs>); };
  const auto attribute = [&card](cudaDeviceAttr which) {
    int value = 0;
    check_cuda(cudaDeviceGetAttribute(&value, which, card.cuda_index), "starting");
    return value;
  };
  const auto prefer_shared = [](int percent) {
    check_cuda(cudaFuncSetAttribute(transport_kernel<Errand>, cudaFuncAttributePreferredSharedMemoryCarveout,
                                    percent),
               "loading its code");
  };
  LaunchShape shape;
  prefer_shared(cudaSharedmemCarveoutDefault);
  check_cuda(cudaOccupancyMaxPotentialBlockSizeVariableSMem(
                 &shape.blocks, &shape.threads, transport_kernel<Errand>, rack_bytes, kMostThreads),
             "loading its code");
  shape.shared_bytes = rack_bytes(shape.threads);
  const std::size_t needed = shape.blocks / attribute(cudaDevAttrMultiProcessorCount) *
                             (shape.shared_bytes + attribute(cudaDevAttrReservedSharedMemoryPerBlock));
  prefer_shared(std::min(
      static_cast<int>(100 * needed / attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor)) + 1, 100));
  return shape;
}

// Calls take(items, count) whenever the list is full, and at the end. The last work may still be running on
// return.
template <class Errand, class Take>
void run(const Device& card, const Errand& errand, std::uint32_t photons, CardWorkspace& workspace,
         Take take) {
  // Enough that a launch lasts far longer than it takes to start.
  constexpr std::uint32_t kListedPerWarp = 512;
  const auto [blocks, threads, shared_bytes] = fill_card<Errand>(card);
  const std::uint32_t warps = blocks * (threads / kWarp);
  workspace.counts.reset(card, Work::all_counts);
  Work work{.photons = photons, .counts = workspace.counts.data(), .enough = warps * kListedPerWarp};
  if constexpr (!Scheduler<Errand>::kHasList) {
    transport_kernel<<<blocks, threads, shared_bytes>>>(errand, work);
  } else {
    using Listed = Errand::Listed;
    workspace.list.grow(card, (work.enough + (warps + 1) * kListBlock) * sizeof(Listed));
    workspace.suspended.grow(card, warps * sizeof(typename Scheduler<Errand>::Saved));
    work.list = workspace.list.data();
    work.saved = workspace.suspended.data();
    do {
      transport_kernel<<<blocks, threads, shared_bytes>>>(errand, work);
      const std::vector<std::uint32_t> counts = workspace.counts.download();
      check_cuda(cudaMemsetAsync(work.counts + Work::listed, 0, 2 * sizeof(std::uint32_t)),
                 "continuing a batch");
      if (counts[Work::listed] > 0) take(static_cast<const Listed*>(work.list), counts[Work::listed]);
      work.resumes = counts[Work::suspended] > 0;
    } while (work.resumes);
  }
}

template <class Score>
struct ScoreContacts {
  const Contact* contacts;
  Score score;

  __device__ void operator()(std::uint64_t i) const {
    if (contacts[i].kev > 0) score(contacts[i]);
  }
};

template <class Score>
void score(const Contact* contacts, std::uint32_t count, const Score& score) {
  launch_for_each(count, ScoreContacts<Score>{contacts, score});
}

}  // namespace skiagram::card
