#include "engine/analysis/density_sampler.hpp"
#include "engine/device/for_each.cuh"

namespace skiagram {

template void launch_for_each(std::uint64_t, const WeighVoxels&);

}  // namespace skiagram
