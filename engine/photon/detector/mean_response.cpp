#include "engine/photon/detector/mean_response.hpp"

#include <tbb/parallel_for.h>

#include <numeric>
#include <span>

#include "engine/photon/detector/sensing.hpp"
#include "engine/tally/pair_sum.hpp"

namespace skiagram {
namespace {

constexpr std::uint32_t kSites = 4096;
constexpr std::uint32_t kChunk = 4096;

// A photon that enters the middle pixel of a panel too large to have edges.
Arrival entering(const Batch& batch, SpectralQuadrature::Node node, float cosine, Random random) {
  const fast::SinCos azimuth = fast::sin_cos_pi(random.symmetric());
  const float sine = std::sqrt(1 - cosine * cosine);
  const float x = random.uniform() / batch.detector.columns_per_mm;
  const float y = random.uniform() / batch.detector.rows_per_mm;
  return {{sine * azimuth.cos, cosine, sine * azimuth.sin},
          node.kev,
          random,
          x,
          y,
          node.bin,
          0,
          ImageClass::primary};
}

std::vector<Vec3f> sample_sites(const Batch& batch, const SpectralQuadrature& spectrum) {
  std::vector<double> weights;
  for (const SpectralQuadrature::Node& node : spectrum.nodes()) {
    weights.push_back(
        spectrum.central_photons()[weights.size()] * node.kev *
        batch.sensor.interaction_chance(batch.tables.attenuation, entering(batch, node, 1, {0, 0, 0})));
  }
  const std::vector<AliasSlot> slots = make_alias_table(weights);
  std::vector<Vec3f> sites;
  for (std::uint64_t photon = 0; sites.size() < kSites && photon < std::uint64_t{1000} * kSites; ++photon) {
    Random random(0, UINT32_MAX, photon);
    const auto node =
        spectrum.nodes()[sample_alias(slots.data(), static_cast<std::uint32_t>(slots.size()), random.word())];
    Arrival arrival = entering(batch, node, 1, random);
    for (const Deposits::Site& site : absorb(batch, arrival).sites) {
      if (arrival.random.uniform() * node.kev < site.kev)
        sites.push_back(site.at - Vec3f{arrival.x, 0, arrival.y});
    }
  }
  return sites;
}

struct Task {
  std::uint32_t angle;
  std::uint32_t node;
  std::uint32_t chunks_of_node;
  std::uint32_t photons;
  std::array<Pair, 1 + Sensor::kMostThresholds> sums{};
};

// Energies are sampled as they will matter behind an object, which favours the high ones.
std::vector<Task> share_out(const SpectralQuadrature& spectrum,
                            const std::vector<SpectralQuadrature::Node>& energies, double photons) {
  std::vector<double> weights;
  for (const SpectralQuadrature::Node& node : spectrum.nodes())
    weights.push_back(spectrum.central_photons()[weights.size()] * node.kev * node.kev);
  const double sum = std::reduce(weights.begin(), weights.end());
  // Scatter spreads over many entries, and is seldom far below the source's energies.
  for (const SpectralQuadrature::Node& entry : std::span(energies).subspan(weights.size()))
    weights.push_back(entry.kev > spectrum.nodes().back().kev / 6 ? sum / 500 : 0);
  std::vector<Task> tasks;
  for (std::uint32_t angle = 0; angle < MeanResponse::kAngles; ++angle) {
    for (std::uint32_t node = 0; node < weights.size(); ++node) {
      const auto count =
          static_cast<std::uint32_t>(std::max(photons * weights[node] / sum / (angle == 0 ? 1 : 4), 64.0));
      const std::uint32_t chunks = (count + kChunk - 1) / kChunk;
      tasks.insert(tasks.end(), chunks, {angle, node, chunks, count / chunks});
    }
  }
  return tasks;
}

}  // namespace

void MeanResponse::choose_energies(const EnergyGrid& grid) {
  energies_ = spectrum_.nodes();
  entry_of_bin_.resize(grid.bins());
  for (std::uint32_t node = 0; node < energies_.size(); ++node)
    entry_of_bin_[energies_[node].bin] = {node, energies_[node].kev};
  // Fluorescence and scatter are never above the source's energies, but the top band reaches beyond its node.
  const float highest_kev = 1.05F * energies_.back().kev;
  for (std::uint32_t bin = 0; bin < grid.bins(); ++bin) {
    const auto kev = static_cast<float>((grid.low_kev(bin) + grid.high_kev(bin)) / 2);
    if (entry_of_bin_[bin].kev > 0) continue;
    if (kev <= highest_kev) energies_.push_back({kev, bin});
    entry_of_bin_[bin] = {static_cast<std::uint32_t>(energies_.size() - 1), energies_.back().kev};
  }
}

MeanResponse::MeanResponse(SpectralQuadrature spectrum, const InteractionTables& tables,
                           const SensorLayer& sensor, std::array<double, 2> pitch_mm)
    : spectrum_(std::move(spectrum)),
      // Charge that a counting sensor shares changes how many counts there are, more than where.
      blur_sigma_mm_(sensor.kind == SensorKind::counting ? 0 : sensor.blur_sigma_mm) {
  choose_energies(tables.grid);
  const std::vector<SpectralQuadrature::Node>& nodes = energies_;
  moments_.resize(nodes.size() * kAngles * sensor.layers());
  if (sensor.is_ideal()) {
    for (std::size_t i = 0; i < moments_.size(); ++i) {
      const float kev = nodes[i % nodes.size()].kev;
      moments_[i] = {kev, kev * kev};
    }
    return;
  }

  Mirror host;
  Batch batch{};
  batch.tables = tables.view(host);
  batch.sensor = sensor;
  batch.sensor.gain_log_sigma = 0;  // its mean is 1, and its square's is known
  batch.detector = {.columns_per_mm = static_cast<float>(1 / pitch_mm[0]),
                    .rows_per_mm = static_cast<float>(1 / pitch_mm[1]),
                    .columns = 4096,
                    .rows = 4096};
  sites_ = sample_sites(batch, spectrum_);

  std::vector<Task> tasks = share_out(spectrum_, nodes, sensor.kind == SensorKind::counting ? 1e6 : 2e5);
  tbb::parallel_for(std::size_t{0}, tasks.size(), [&](std::size_t number) {
    Task& task = tasks[number];
    for (std::uint32_t photon = 0; photon < task.photons; ++photon) {
      Arrival arrival =
          entering(batch, nodes[task.node], 1 - static_cast<float>(task.angle) / kAnglesPerCosine,
                   Random(0, static_cast<std::uint32_t>(number), photon));
      sense(batch, arrival, [&](std::uint32_t layer, std::uint32_t /*pixel*/, double signal) {
        task.sums.at(layer) = task.sums.at(layer) + Pair{signal, signal * signal};
      });
    }
  });
  const double squared_gain = std::exp(sensor.gain_log_sigma * sensor.gain_log_sigma);
  for (const Task& task : tasks) {
    const double photons = static_cast<double>(task.photons) * task.chunks_of_node;
    for (std::uint32_t layer = 0; layer < sensor.layers(); ++layer) {
      Moments& moments = moments_[(layer * kAngles + task.angle) * nodes.size() + task.node];
      moments.signal += static_cast<float>(task.sums.at(layer).first / photons);
      moments.squared += static_cast<float>(task.sums.at(layer).second * squared_gain / photons);
    }
  }
}

}  // namespace skiagram
