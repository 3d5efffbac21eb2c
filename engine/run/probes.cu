#include "engine/device/for_each.cuh"
#include "engine/run/probes.hpp"

namespace skiagram {

template void launch_for_each(std::uint64_t, const DartThrower<float>&);
template void launch_for_each(std::uint64_t, const DartThrower<double>&);
template void launch_for_each(std::uint64_t, const AttenuationProbe&);

}  // namespace skiagram
