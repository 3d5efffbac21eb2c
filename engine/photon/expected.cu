#include "engine/device/for_each.cuh"
#include "engine/photon/expected_readout.hpp"
#include "engine/photon/image_readout.hpp"
#include "engine/photon/primary_rays.hpp"

namespace skiagram {

template void launch_for_each(std::uint64_t, const PrimaryRays<Traced::bodies>&);
template void launch_for_each(std::uint64_t, const PrimaryRays<Traced::meshes_too>&);
template void launch_for_each(std::uint64_t, const AirRays&);
template void launch_for_each(std::uint64_t, const EstimatePatches&);
template void launch_for_each(std::uint64_t, const SumGroups&);
template void launch_for_each(std::uint64_t, const DevelopImage<ExpectedPixels>&);
template void launch_for_each(std::uint64_t, const SumTerms<FieldPixelError<ExpectedPixels>>&);
template void launch_for_each(std::uint64_t, const SumTerms<PrimaryMeanAndVariance>&);

}  // namespace skiagram
