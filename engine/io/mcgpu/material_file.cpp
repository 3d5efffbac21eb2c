#include "engine/io/mcgpu/material_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/text.hpp"
#include "engine/core/units.hpp"
#include "engine/io/input_file.hpp"
#include "engine/io/line_reader.hpp"

namespace skiagram::mcgpu {
namespace {

using Tables = TabulatedSubstance::Tables;

// Header values stand in comments, on the line after their title.
double titled_value(LineReader& lines, std::string_view title, std::string_view what) {
  lines.skip_to(title);
  std::string_view text;
  while (const auto line = lines.next_line()) {
    text = trimmed(*line);
    if (!text.empty()) break;
  }
  if (text.starts_with('#')) text.remove_prefix(1);
  return lines.numbers_in<1>(text, what)[0];
}

std::int64_t row_count(LineReader& lines, std::string_view title, double least, double most) {
  return lines.whole(titled_value(lines, title, "the number of rows"), least, most, "the number of rows");
}

void read_mean_free_paths(LineReader& lines, Tables& tables) {
  for (std::int64_t rows = row_count(lines, "[NUMBER OF DATA VALUES", 2, 5e6); rows > 0; --rows) {
    const auto [ev, rayleigh, compton, photoelectric, total] =
        lines.numbers<5>("an energy and four mean free paths");
    const double kev = ev / units::kEvPerKev;
    if (kev <= (tables.energies_kev.empty() ? 0 : tables.energies_kev.back())) {
      throw lines.error(
          "The energy is not above the one before. Correct it, or the number of rows in the header.");
    }
    if (std::min({rayleigh, compton, photoelectric, total}) <= 0) {
      throw lines.error("A mean free path is not above zero. Generate the file again.");
    }
    const auto per_gram = [&](double path_cm) { return 1 / (path_cm * tables.density_g_cm3); };
    // As in MC-GPU, whatever the total holds besides scattering absorbs the photon.
    const double absorption = std::max(per_gram(total) - per_gram(compton) - per_gram(rayleigh), 0.0);
    tables.energies_kev.push_back(kev);
    tables.attenuation.push_back({absorption, per_gram(compton), per_gram(rayleigh)});
  }
}

void read_form_factor(LineReader& lines, Tables& tables) {
  for (std::int64_t rows = row_count(lines, "[DATA VALUES", 2, 1e5); rows > 0; --rows) {
    const auto [x, cumulative, a, b] = lines.numbers<4>("X, P, A and B of the form factor");
    if (!tables.form_factor.empty() && (x <= tables.form_factor.back().squared_transfer ||
                                        cumulative < tables.form_factor.back().cumulative)) {
      throw lines.error("The form factor's X and P must rise from row to row. Generate the file again.");
    }
    tables.form_factor.push_back({x, cumulative, a, b});
  }
}

void read_shells(LineReader& lines, Tables& tables) {
  for (std::int64_t rows = row_count(lines, "[NUMBER OF SHELLS", 1, 2000); rows > 0; --rows) {
    const auto [electrons, binding_ev, profile] =
        lines.numbers<3>("a shell's electrons, binding energy and profile");
    if (electrons <= 0 || binding_ev < 0 || profile <= 0) {
      throw lines.error("A shell's values must be above zero. Generate the file again.");
    }
    tables.shells.push_back({electrons, binding_ev / units::kEvPerKev, profile});
  }
}

}  // namespace

TabulatedSubstance read_material(const std::filesystem::path& file) {
  const std::string text = read_text(file, 500'000'000);
  LineReader lines(file, text);
  Tables tables;
  tables.density_g_cm3 = titled_value(lines, "[NOMINAL DENSITY", "the density in g/cm3");
  if (tables.density_g_cm3 <= 0)
    throw lines.error("The density is not above zero. Give the one that the table was made for.");
  read_mean_free_paths(lines, tables);
  read_form_factor(lines, tables);
  read_shells(lines, tables);
  return TabulatedSubstance(std::move(tables));
}

}  // namespace skiagram::mcgpu
