#include "engine/photon/spectral_quadrature.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace skiagram {
namespace {

std::vector<SpectralQuadrature::Node> merged(const Spectrum& spectrum, std::vector<double> cuts,
                                             double ratio) {
  const auto steps =
      static_cast<int>(std::log(spectrum.highest_kev() / spectrum.lowest_kev()) / std::log(ratio));
  for (int step = 1; step <= steps; ++step) cuts.push_back(spectrum.lowest_kev() * std::pow(ratio, step));
  cuts.push_back(INFINITY);
  std::ranges::sort(cuts);

  struct Band {
    double photons = 0;
    double energy = 0;
  };
  std::map<double, Band> bands;
  for (const auto& [low, high, weight] : spectrum.bins()) {
    double from = low;
    for (auto cut = std::ranges::upper_bound(cuts, low);; ++cut) {
      const double to = std::min(*cut, high);
      const double photons = high > low ? weight * (to - from) / (high - low) : weight;
      bands[*cut].photons += photons;
      bands[*cut].energy += photons * (from + to) / 2;
      from = to;
      if (to >= high) break;
    }
  }
  std::vector<SpectralQuadrature::Node> nodes;
  for (const auto& [end, band] : bands) {
    if (band.photons > 0)
      nodes.push_back({static_cast<float>(band.energy / band.photons), static_cast<float>(band.photons)});
  }
  return nodes;
}

}  // namespace

SpectralQuadrature::SpectralQuadrature(const Spectrum& spectrum, const Substances& substances,
                                       const InteractionTables& tables) {
  std::vector<double> edges;
  for (const auto& substance : substances)
    std::ranges::copy(substance->edges_kev(), std::back_inserter(edges));
  std::ranges::sort(edges, std::greater{});
  edges.erase(std::ranges::unique(edges).begin(), edges.end());
  // With dozens of heavy elements, the lowest edges go uncut.
  edges.resize(std::min<std::size_t>(edges.size(), kMostNodes / 2));
  for (int widening = 0; nodes_.empty() || nodes_.size() > kMostNodes; ++widening)
    nodes_ = merged(spectrum, edges, 1.02 + 0.005 * widening);

  Mirror host;
  const InteractionTables::View view = tables.view(host);
  for (std::uint32_t material = 0; material < substances.size(); ++material) {
    for (const Node& node : nodes_)
      attenuation_.push_back(view.attenuation.total(material, view.grid.bin_of(node.kev), node.kev));
  }
}

}  // namespace skiagram
