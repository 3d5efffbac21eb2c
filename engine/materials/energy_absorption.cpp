#include "engine/materials/energy_absorption.hpp"

#include "engine/core/curve.hpp"
#include "engine/core/units.hpp"
#include "engine/materials/element_mixture.hpp"

namespace skiagram {
double mean_compton_transfer(const Substance& substance, double kev,
                             const std::function<double(double)>& change) {
  constexpr int kSteps = 96;
  constexpr int kStepsPerChange = 4;
  double changed = 0;
  double transferred = 0;
  double all = 0;
  for (int step = 0; step < kSteps; ++step) {
    // Even in the sine of half the angle, which resolves the forward dip.
    const double sine = (step + 0.5) / kSteps;
    const double versine = 2 * sine * sine;
    const double kept = 1 / (1 + kev / units::kElectronMassKev * versine);
    const double weight = sine * kept * kept * (kept + 1 / kept - versine * (2 - versine)) *
                          substance.incoherent_function(kev, versine);
    if (change && step % kStepsPerChange == 0)
      changed = change(2 * std::pow((step + kStepsPerChange / 2.0) / kSteps, 2));
    transferred += weight * (1 - kept + changed);
    all += weight;
  }
  return transferred / all;
}

namespace {

double mean_fluorescence_kev(const Substance& substance, const std::vector<Vacancy>& vacancies, double kev) {
  double sum = 0;
  for (const Vacancy& vacancy : vacancies) {
    double emitted = 0;
    for (const auto& [probability, first_kev, second_kev] : vacancy.relaxations)
      emitted += probability * (first_kev + second_kev);
    sum += substance.vacancy_share(vacancy, kev) * emitted;
  }
  return sum;
}

double absorption(const Substance& substance, const std::vector<Vacancy>& vacancies, double kev) {
  const MassAttenuation parts = substance.attenuation(kev);
  return parts.photoelectric * (1 - mean_fluorescence_kev(substance, vacancies, kev) / kev) +
         parts.compton * mean_compton_transfer(substance, kev);
}

Curve log_air_kerma() {
  const ElementMixture air(compound_from_nist("Air, Dry (near sea level)").value_or(Compound{}).composition);
  const std::vector<Vacancy> vacancies = air.vacancies();
  constexpr int kSteps = 240;
  Curve curve;
  for (int step = 0; step <= kSteps; ++step) {
    const double kev = std::min(std::pow(ElementMixture::kHighestKev, static_cast<double>(step) / kSteps),
                                ElementMixture::kHighestKev);
    curve.x.push_back(std::log(kev));
    curve.y.push_back(
        std::log(kev * absorption(air, vacancies, kev) * units::kMm2PerCm2 * units::kMgyPerKevPerGram));
  }
  return curve;
}

}  // namespace

std::vector<double> energy_absorption(const Substance& substance, const std::vector<double>& energies_kev) {
  const std::vector<Vacancy> vacancies = substance.vacancies();
  std::vector<double> values(energies_kev.size());
  std::ranges::transform(energies_kev, values.begin(),
                         [&](double kev) { return absorption(substance, vacancies, kev); });
  return values;
}

double air_kerma_per_fluence(double kev) {
  static const Curve table = log_air_kerma();
  return std::exp(table(std::log(kev)));
}

}  // namespace skiagram
