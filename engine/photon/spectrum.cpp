#include "engine/photon/spectrum.hpp"

namespace skiagram {

Spectrum::Spectrum(std::vector<SpectrumBin> bins) : bins_(std::move(bins)) {
  std::erase_if(bins_, [](const SpectrumBin& bin) { return bin.weight <= 0; });
  double sum = 0;
  for (const SpectrumBin& bin : bins_) sum += bin.weight;
  std::vector<double> weights;
  for (SpectrumBin& bin : bins_) {
    bin.weight /= sum;
    weights.push_back(bin.weight);
    const auto low = static_cast<float>(bin.low_kev);
    bands_.push_back({low, static_cast<float>(bin.high_kev) - low});
  }
  slots_ = make_alias_table(weights);
}

double Spectrum::mean_kev() const {
  double mean = 0;
  for (const SpectrumBin& bin : bins_) mean += bin.weight * (bin.low_kev + bin.high_kev) / 2;
  return mean;
}

}  // namespace skiagram
