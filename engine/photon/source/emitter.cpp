#include "engine/photon/source/emitter.hpp"

#include <tbb/parallel_for.h>

namespace skiagram {

DirectionLattice::Axis DirectionLattice::Axis::covering(double low, double high, double step) {
  // Whole blocks of steps, so that a small change of field keeps its table.
  const double block = std::max(step, 0.04);
  const double first = std::floor(std::min(low, 0.0) / block) * block;
  const double last = std::ceil(std::max(high, 0.0) / block) * block;
  return {static_cast<float>(first), static_cast<float>(1 / step),
          static_cast<std::uint32_t>(std::lround((last - first) / step)) + 1};
}

Emitter::Emitter(Radiation radiation, DirectionLattice lattice)
    : radiation_(std::move(radiation)), lattice_(lattice), central_(radiation_.towards({0, 1, 0})) {
  std::vector<Spectrum> spectra(lattice_.nodes());
  tbb::parallel_for(0U, lattice_.nodes(), [&](std::uint32_t node) {
    const double x = lattice_.x.at(node % lattice_.x.count);
    const double z = lattice_.z.at(node / lattice_.x.count);
    spectra[node] = radiation_.towards(normalized({x, std::sqrt(std::max(1 - x * x - z * z, 0.0)), z}));
  });
  for (const Spectrum& spectrum : spectra) brightest_ = std::max(brightest_, spectrum.photons());

  const std::size_t bins = central_.bins.size();
  for (const SpectrumBin& bin : central_.bins) {
    const auto low = static_cast<float>(bin.low_kev);
    bands_.push_back({low, static_cast<float>(bin.high_kev) - low});
  }
  const KermaScale scale(central_);
  brightness_.resize(spectra.size());
  kerma_.resize(spectra.size());
  photons_.resize(spectra.size() * bins);
  slots_.resize(photons_.size());
  tbb::parallel_for(std::size_t{0}, spectra.size(), [&](std::size_t node) {
    brightness_[node] = static_cast<float>(spectra[node].photons() / brightest_);
    kerma_[node] = static_cast<float>(scale.kerma(spectra[node]) / brightest_);
    if (brightness_[node] == 0) return;
    std::vector<double> weights;
    for (const SpectrumBin& bin : spectra[node].bins) weights.push_back(bin.weight / brightest_);
    const auto first = static_cast<std::ptrdiff_t>(node * bins);
    std::ranges::transform(weights, photons_.begin() + first,
                           [](double weight) { return static_cast<float>(weight); });
    std::ranges::copy(make_alias_table(weights), slots_.begin() + first);
  });
}

double Emitter::interpolated(const std::vector<float>& values, Vec3 direction) const {
  double sum = 0;
  lattice_.blend(direction.as<float>(), [&](std::uint32_t /*corner*/, std::uint32_t node, float weight) {
    sum += double{weight} * values[node];
  });
  return sum;
}

}  // namespace skiagram
