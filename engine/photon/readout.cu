#include "engine/device/for_each.cuh"
#include "engine/photon/detector/signal.hpp"
#include "engine/photon/dose_readout.hpp"
#include "engine/photon/image_readout.hpp"

namespace skiagram {

template void launch_for_each(std::uint64_t, const DevelopImage<ExposurePixels>&);
template void launch_for_each(std::uint64_t, const SumTerms<PixelMoments>&);
template void launch_for_each(std::uint64_t, const SumTerms<FieldPixelError<ExposurePixels>>&);
template void launch_for_each(std::uint64_t, const SampleQuantumNoise&);
template void launch_for_each(std::uint64_t, const GatherNoise&);
template void launch_for_each(std::uint64_t, const DevelopSignal&);
template void launch_for_each(std::uint64_t, const DevelopEnergy&);
template void launch_for_each(std::uint64_t, const GatherEnergies&);
template void launch_for_each(std::uint64_t, const SumTerms<VoxelErrorAndMean>&);

}  // namespace skiagram
