#include "engine/photon/detector/mean_response.hpp"

#include <tbb/parallel_for.h>

#include <numeric>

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
std::vector<Task> share_out(const SpectralQuadrature& spectrum, double photons) {
  std::vector<double> weights;
  for (const SpectralQuadrature::Node& node : spectrum.nodes())
    weights.push_back(spectrum.central_photons()[weights.size()] * node.kev * node.kev);
  const double sum = std::reduce(weights.begin(), weights.end());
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

MeanResponse::MeanResponse(SpectralQuadrature spectrum, const InteractionTables& tables,
                           const SensorLayer& sensor, std::array<double, 2> pitch_mm)
    : spectrum_(std::move(spectrum)), moments_(spectrum_.nodes().size() * kAngles * sensor.layers()) {
  const std::vector<SpectralQuadrature::Node>& nodes = spectrum_.nodes();
  if (sensor.is_ideal()) {
    for (std::size_t i = 0; i < moments_.size(); ++i)
      moments_[i] = {nodes[i % nodes.size()].kev, nodes[i % nodes.size()].kev * nodes[i % nodes.size()].kev};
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

  std::vector<Task> tasks = share_out(spectrum_, sensor.kind == SensorKind::counting ? 1e6 : 2e5);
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
