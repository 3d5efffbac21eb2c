#include "engine/run/self_test.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "engine/core/stopwatch.hpp"
#include "engine/photon/photon_solver.hpp"
#include "engine/run/preparer.hpp"
#include "engine/run/probes.hpp"

namespace skiagram {
namespace {

constexpr double kSigmas = 4;

template <class Real>
SelfCheck estimate_pi(const Device& device, std::string name) {
  const Buffer<std::uint32_t> hits(device, device.is_cuda() ? 1 << 21 : 1 << 14);
  for_each(device, 1, DartThrower<Real>{hits.data()});  // Loads the kernel before the clock starts.
  const Stopwatch watch;
  for_each(device, hits.size(), DartThrower<Real>{hits.data()});
  const double seconds = watch.seconds();
  const std::vector<std::uint32_t> counts = hits.download();
  const auto darts = static_cast<double>(hits.size()) * DartThrower<Real>::kDarts;
  constexpr double kPi = std::numbers::pi;
  return {std::move(name), 4 * std::accumulate(counts.begin(), counts.end(), 0.0) / darts, kPi,
          kSigmas * std::sqrt(kPi * (4 - kPi) / darts), darts / seconds};
}

// A 60 keV pencil beam through 100 mm of water, with a lead bead off the axis for fluorescence.
Project slab_project() {
  Project project;
  project.surroundings = "vacuum";
  project.source.field = FieldKind::size;
  project.source.field_mm = {0, 0};
  project.dose.grid = DoseGridKind::none;
  project.dose.energy_balance = true;
  project.bodies.resize(2);
  project.bodies[0].name = "Slab";
  project.bodies[1].name = "Bead";
  project.bodies[1].material = "lead";
  project.bodies[1].size_mm = {5, 5, 5};
  project.bodies[1].center_mm = {20, 0, 0};
  return project;
}

}  // namespace

std::vector<SelfCheck> run_self_test(const Device& device) {
  std::vector<SelfCheck> checks{estimate_pi<float>(device, "pi, single precision"),
                                estimate_pi<double>(device, "pi, double precision")};

  PhotonSolver solver(device);
  solver.load(Preparer().prepare(slab_project()));
  const std::uint64_t histories = device.is_cuda() ? 200'000'000 : 2'000'000;
  const Stopwatch watch;
  solver.transport(0, histories);
  const double rate = static_cast<double>(histories) / watch.seconds();

  // NIST SRD 126 gives water 0.2059 cm2/g at 60 keV; its last digit is worth 0.05 % of the transmission.
  constexpr double kSourceKev = 60;
  const double transmission = std::exp(-0.2059 * 10);
  const Estimate primary = solver.image().energy(only(ImageClass::primary)) * (1 / kSourceKev);
  checks.push_back({"Beer-Lambert, 100 mm of water", primary.mean, transmission,
                    kSigmas * primary.error + 1e-3 * transmission, rate});

  // No history may lose energy, so only rounding separates the two sides.
  const RegionEnergies regions = solver.dose().region_energies();
  const double accounted = regions.in(std::array{0U, 1U, 2U}).mean +
                           regions.ledger(DoseScorer::escaped).mean + solver.image().energy(kAllClasses).mean;
  checks.push_back({"energy balance", accounted / kSourceKev, 1, 1e-6, rate});
  return checks;
}

}  // namespace skiagram
