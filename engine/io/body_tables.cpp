#include "engine/io/body_tables.hpp"

#include <fmt/format.h>

#include <set>

#include "engine/io/number_table.hpp"
#include "engine/project/calibration.hpp"

namespace skiagram {
namespace {

// Empty cells give 0.
std::vector<double> densities_in(const NumberTable& table, std::size_t column, bool may_have_gaps) {
  const std::string heading = table.headings().empty() ? "" : table.headings()[column];
  if (has_word(heading, "electron") || has_word(heading, "relative") || has_word(heading, "kg"))
    throw table.error_in_header(
        fmt::format("The column {} must give the mass density in g/cm3. Convert it.", heading));
  std::vector<double> densities = table.column(column, may_have_gaps ? std::optional(0.0) : std::nullopt);
  for (std::size_t row = 0; row < densities.size(); ++row) {
    if (densities[row] < 0 || densities[row] > 30)
      throw table.error_in_row(
          row, fmt::format("{:g} is not a density in g/cm3. Give one from 0 to 30.", densities[row]));
  }
  return densities;
}

}  // namespace

std::vector<Label> read_label_table(const std::filesystem::path& file) {
  const NumberTable table = NumberTable::read(file, {"label", "id", "index"});
  const std::optional<std::size_t> label =
      table.find({"label", "id", "index", "label_id", "label_value", "label_number", "organ_id"});
  const std::optional<std::size_t> name =
      table.find({"name", "organ", "organ_name", "label_name", "structure"});
  const std::optional<std::size_t> material = table.find_word({"material"});
  const std::optional<std::size_t> density = table.find_word({"density"});
  if (!label || (!name && !material))
    throw table.error_in_header(
        "These are not the columns of a table of labels. Give label, and name or material or both.");
  const std::vector<double> numbers = table.column(*label);
  const std::vector<double> densities =
      density ? densities_in(table, *density, true) : std::vector<double>(table.rows());
  std::vector<Label> labels;
  std::set<double> seen;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (numbers[row] < 0 || numbers[row] > UINT16_MAX || std::trunc(numbers[row]) != numbers[row])
      throw table.error_in_row(
          row, fmt::format("{:g} is not a label. Give a whole number from 0 to 65535.", numbers[row]));
    if (!seen.insert(numbers[row]).second)
      throw table.error_in_row(row, fmt::format("Label {:g} is listed twice. Keep one row.", numbers[row]));
    const auto number = static_cast<std::size_t>(numbers[row]);
    labels.resize(std::max(labels.size(), number + 1));
    labels[number] = {name ? table.text(row, *name) : "", material ? table.text(row, *material) : "",
                      densities[row]};
  }
  return labels;
}

Calibration read_calibration(const std::filesystem::path& file) {
  const NumberTable table = NumberTable::read(file, {"hu", "ct", "hounsfield"});
  const bool is_bare = table.headings().empty() && table.width() == 2;
  const std::optional<std::size_t> ct_number = is_bare ? 0 : table.find_word({"hu", "ct", "hounsfield"});
  const std::optional<std::size_t> density =
      is_bare ? 1 : table.find_column("density", [](const std::string& heading) {
        return (has_word(heading, "density") || has_word(heading, "rho")) && !has_word(heading, "electron");
      });
  if (!ct_number || !density)
    throw table.error_in_header(
        "These are not the columns of a calibration. Give hu and the mass density, as density_g_cm3.");
  Calibration curve{CalibrationKind::curve, table.ascending(*ct_number),
                    densities_in(table, *density, false)};
  if (table.rows() < 2) throw table.error_in_row(0, "A curve needs two points. Add rows.");
  const std::optional<std::size_t> material = table.find_word({"material"});
  for (std::size_t row = 0; material && row < table.rows(); ++row) {
    const std::string name = table.text(row, *material);
    if (name.empty() && row == 0)
      throw table.error_in_row(0, "The first row has no material. Give one, or remove the column.");
    if (name.empty()) continue;
    curve.materials_from.push_back(curve.ct_numbers[row]);
    curve.materials.push_back(name);
  }
  return curve;
}

Calibration calibration_of(const Project& project) {
  const Calibration& given = project.calibration;
  return spelled_out(given.kind == CalibrationKind::file ? read_calibration(given.file) : given);
}

std::vector<Label> labels_of(const Body& body, const LoadedBody& loaded) {
  std::vector<Label> labels = loaded.labels;
  if (body.shape == BodyShape::icrp110) return labels;
  const auto take = [&labels](std::size_t number, const Label& given) {
    labels.resize(std::max(labels.size(), number + 1));
    if (!given.name.empty()) labels[number].name = given.name;
    if (!given.material.empty()) labels[number].material = given.material;
    if (given.density_g_cm3 > 0) labels[number].density_g_cm3 = given.density_g_cm3;
  };
  if (!body.label_table.empty()) {
    for (std::size_t number = 0; const Label& row : read_label_table(body.label_table)) take(number++, row);
    // Tables seldom list the background.
    if (body.shape == BodyShape::voxels && labels[0].name.empty() && labels[0].material.empty())
      labels[0].material = "air";
  }
  for (std::size_t number = 0; const std::string& name : body.organs) take(number++, {.name = name});
  for (std::size_t number = 0; const std::string& material : body.materials)
    take(number++, {.material = material});
  for (std::size_t number = 0; const double density : body.densities_g_cm3)
    take(number++, {.density_g_cm3 = density});
  return labels;
}

}  // namespace skiagram
