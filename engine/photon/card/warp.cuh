#pragma once

#include <cstdint>

// What the lanes of a warp do together. All 32 must call each function.
namespace skiagram::card {

inline constexpr unsigned kWarp = 32;
inline constexpr unsigned kWholeWarp = 0xFFFFFFFFU;

__device__ inline unsigned lane() {
  return threadIdx.x % kWarp;
}

__device__ inline unsigned lanes_where(bool holds) {
  return __ballot_sync(kWholeWarp, holds);
}

__device__ inline unsigned rank_among(unsigned lanes) {
  unsigned lower;
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(lower));
  return __popc(lanes & lower);
}

// Hands out numbers from a counter that all warps share. They are claimed a block at a time, which keeps the
// counter uncontended.
template <std::uint32_t kBlock>
class Tickets {
 public:
  // Consecutive lanes get consecutive numbers, but for a jump to a new block.
  __device__ std::uint32_t take(unsigned lanes, std::uint32_t* counter) {
    const std::uint32_t rank = rank_among(lanes);
    const std::uint32_t room = left();
    std::uint32_t first = next_;
    if (__popc(lanes) > room) {
      next_ = __shfl_sync(kWholeWarp, lane() == 0 ? atomicAdd(counter, kBlock) : 0, 0) - room;
      if (rank >= room) first = next_;
    }
    next_ += __popc(lanes);
    return first + rank;
  }

  __device__ std::uint32_t next() const { return next_; }
  __device__ std::uint32_t left() const { return (0U - next_) % kBlock; }

 private:
  std::uint32_t next_ = 0;
};

}  // namespace skiagram::card
