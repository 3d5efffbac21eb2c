#include "engine/materials/angle_table.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "engine/core/units.hpp"

namespace skiagram {
namespace {

// A density that is linear between nodes, which crowd towards the forward direction.
class AngleDistribution {
 public:
  AngleDistribution(const Substance& substance, Scatter process, double kev) {
    for (std::size_t i = 0; i <= kIntervals; ++i) {
      const double t = static_cast<double>(i) / kIntervals;
      versines_[i] = 2 * t * t * t * t;
      // The floor keeps the distribution invertible where the density vanishes.
      densities_[i] = std::max(angular_density(substance, process, kev, versines_[i]), 1e-100);
      if (i == 0) continue;
      cumulative_[i] =
          cumulative_[i - 1] + (densities_[i - 1] + densities_[i]) / 2 * (versines_[i] - versines_[i - 1]);
    }
  }

  double quantile(double probability) const {
    const double target = probability * cumulative_.back();
    const auto* const above = std::lower_bound(cumulative_.begin() + 1, cumulative_.end() - 1, target);
    const auto i = static_cast<std::size_t>(above - cumulative_.begin()) - 1;
    const double rest = target - cumulative_[i];
    const double slope = (densities_[i + 1] - densities_[i]) / (versines_[i + 1] - versines_[i]);
    const double root = std::sqrt(std::max(densities_[i] * densities_[i] + 2 * slope * rest, 0.0));
    return std::min(versines_[i] + 2 * rest / (densities_[i] + root), versines_[i + 1]);
  }

  void tabulate(std::span<float> densities) const {
    for (std::size_t step = 0; step <= AngleTable::kDensitySteps; ++step)
      densities[step] = static_cast<float>(densities_[step * (kIntervals / AngleTable::kDensitySteps)] /
                                           cumulative_.back());
  }

 private:
  static constexpr std::size_t kIntervals = 512;
  std::array<double, kIntervals + 1> versines_{};
  std::array<double, kIntervals + 1> densities_{};
  std::array<double, kIntervals + 1> cumulative_{};
};

void fill_row(const AngleDistribution& distribution, std::span<AngleTable::Piece> row) {
  for (std::uint32_t i = 0; i < AngleTable::kPiecesPerRow; ++i) {
    const auto versine_at = [&](double t) {
      const double root = (i % AngleTable::kPiecesPerHalf + t) / AngleTable::kPiecesPerHalf;
      const double beyond = root * root / 2;
      return distribution.quantile(i < AngleTable::kPiecesPerHalf ? beyond : 1 - beyond);
    };
    const double start = versine_at(0);
    const double span = versine_at(1) - start;
    const double middle = span != 0 ? std::clamp((versine_at(0.5) - start) / span, 1e-4, 1 - 1e-4) : 0.5;
    row[i] = {static_cast<float>(start), static_cast<float>(span), static_cast<float>(1 / middle - 1)};
  }
}

}  // namespace

double angular_density(const Substance& substance, Scatter process, double kev, double versine) {
  const double sine_squared = versine * (2 - versine);
  if (process == Scatter::rayleigh) return (2 - sine_squared) * substance.squared_form_factor(kev, versine);
  const double ratio = 1 / (1 + versine * kev / units::kElectronMassKev);
  return ratio * ratio * (ratio + 1 / ratio - sine_squared) * substance.incoherent_function(kev, versine);
}

AngleTable::AngleTable(const Substances& substances, double lowest_kev, double highest_kev)
    : first_key_(fast::bits_of(static_cast<float>(lowest_kev)) >> kKeyShift),
      energies_((fast::bits_of(static_cast<float>(highest_kev)) >> kKeyShift) + 2 - first_key_),
      pieces_(substances.size() * 2 * energies_ * kPiecesPerRow),
      densities_(substances.size() * 2 * energies_ * (kDensitySteps + 1)) {
  tbb::parallel_for(std::size_t{0}, pieces_.size() / kPiecesPerRow, [&](std::size_t row) {
    const float kev = energy_of_key(first_key_ + static_cast<std::uint32_t>(row % energies_), kKeyShift);
    const auto process = static_cast<Scatter>(row / energies_ % 2);
    const AngleDistribution distribution(*substances[row / energies_ / 2], process, kev);
    fill_row(distribution, std::span(pieces_).subspan(row * kPiecesPerRow));
    distribution.tabulate(std::span(densities_).subspan(row * (kDensitySteps + 1)));
  });
}

}  // namespace skiagram
