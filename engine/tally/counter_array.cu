#include "engine/device/for_each.cuh"
#include "engine/tally/fixed_point.hpp"

namespace skiagram {

template void launch_for_each(std::uint64_t, const CarryCounters&);

}  // namespace skiagram
