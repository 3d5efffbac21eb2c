#include "engine/materials/atomic_relaxation.hpp"

#include <xraylib.h>

#include <algorithm>
#include <array>
#include <functional>

namespace skiagram {
namespace {

constexpr double kLowestKev = 1;

struct Line {
  int code;
  double probability;
  double kev;
};

std::vector<Line> lines_filling(int z, int shell) {
  std::vector<Line> lines;
  double rates = 0;
  for (const auto& [code, rate, kev] : emission_lines(z, shell)) {
    rates += rate;
    if (kev > kLowestKev) lines.push_back({code, rate, kev});
  }
  for (Line& line : lines) line.probability *= FluorYield(z, shell, nullptr) / rates;
  return lines;
}

std::vector<Relaxation> relax_l_shell(int z, int shell) {
  const double f12 = CosKronTransProb(z, FL12_TRANS, nullptr);
  const double f13 = CosKronTransProb(z, FL13_TRANS, nullptr);
  const double f23 = CosKronTransProb(z, FL23_TRANS, nullptr);
  // The chance that a vacancy in the row's shell is ever in the column's.
  const std::array<std::array<double, 3>, 3> reaches{{{1, f12, f13 + f12 * f23}, {0, 1, f23}, {0, 0, 1}}};
  std::vector<Relaxation> relaxations;
  for (int reached = shell; reached <= L3_SHELL; ++reached) {
    const double chance = reaches.at(shell - L1_SHELL).at(reached - L1_SHELL);
    for (const Line& line : lines_filling(z, reached))
      relaxations.push_back({chance * line.probability, line.kev, 0});
  }
  return relaxations;
}

std::vector<Relaxation> relax_k_shell(int z) {
  std::vector<Relaxation> relaxations;
  for (const Line& line : lines_filling(z, K_SHELL)) {
    double alone = line.probability;
    if (line.code >= KL3_LINE) {
      for (const Relaxation& next : relax_l_shell(z, L1_SHELL + (KL1_LINE - line.code))) {
        relaxations.push_back({line.probability * next.probability, line.kev, next.first_kev});
        alone -= relaxations.back().probability;
      }
    }
    relaxations.push_back({alone, line.kev, 0});
  }
  return relaxations;
}

}  // namespace

// xraylib numbers the lines that fill one shell with consecutive, descending codes.
std::vector<EmissionLine> emission_lines(int atomic_number, int shell) {
  constexpr std::array kFirstLine{KL1_LINE, L1L2_LINE, L2L3_LINE, L3M1_LINE, M1M2_LINE};
  std::vector<EmissionLine> lines;
  for (int code = kFirstLine.at(shell); code > kFirstLine.at(shell + 1); --code) {
    // These two stand for groups whose members have codes of their own.
    if (code == KO_LINE || code == KP_LINE) continue;
    const EmissionLine line{code, RadRate(atomic_number, code, nullptr),
                            LineEnergy(atomic_number, code, nullptr)};
    if (line.rate > 0 && line.kev > 0) lines.push_back(line);
  }
  return lines;
}

std::vector<Vacancy> radiative_vacancies(int atomic_number) {
  std::vector<Vacancy> vacancies;
  for (int shell = K_SHELL; shell <= L3_SHELL; ++shell) {
    auto relaxations = shell == K_SHELL ? relax_k_shell(atomic_number) : relax_l_shell(atomic_number, shell);
    std::erase_if(relaxations, [](const Relaxation& r) { return r.probability <= 0; });
    std::ranges::stable_sort(relaxations, std::greater{}, &Relaxation::probability);
    if (!relaxations.empty()) vacancies.push_back({atomic_number, shell, std::move(relaxations)});
  }
  return vacancies;
}

}  // namespace skiagram
