#include "engine/io/scanner_tables.hpp"

#include <fmt/format.h>

#include "engine/io/event_table.hpp"
#include "engine/io/number_table.hpp"
#include "engine/project/scanner_schema.hpp"
#include "engine/project/validate_scanner.hpp"

namespace skiagram {
namespace {

// Columns of lengths, which must all name the same unit.
class Lengths {
 public:
  explicit Lengths(const NumberTable& table) : table_(&table) {}

  // In mm; empty if there is no such column.
  std::vector<double> column(const std::string& name) {
    if (table_->find({name}))
      throw table_->error_in_header(
          fmt::format("The column {0} has no unit. Call it {0}_mm, {0}_cm or {0}_m.", name));
    const std::optional<std::size_t> number = table_->find({name + "_mm", name + "_cm", name + "_m"});
    if (!number) return {};
    const std::string& heading = table_->headings()[*number];
    const std::string unit = heading.substr(name.size() + 1);
    if (first_.empty()) first_ = heading;
    if (!first_.ends_with("_" + unit))
      throw table_->error_in_header(
          fmt::format("The columns {} and {} mix units. Give all lengths in one.", first_, heading));
    std::vector<double> values = table_->column(*number);
    for (double& value : values)
      value *= unit == "mm" ? 1 : (unit == "cm" ? units::kMmPerCm : units::kMmPerM);
    return values;
  }

 private:
  const NumberTable* table_;
  std::string first_;
};

// Three columns, of which the table has all or none.
template <class ReadColumn>
std::vector<Vec3> vectors(const NumberTable& table, const std::string& name, ReadColumn read) {
  const std::array parts{read(name + "_x"), read(name + "_y"), read(name + "_z")};
  const auto missing = std::ranges::count_if(parts, [](const auto& part) { return part.empty(); });
  if (missing == 3) return {};
  if (missing > 0)
    throw table.error_in_header(fmt::format("A column of {0}_x, {0}_y and {0}_z is missing. Add it.", name));
  std::vector<Vec3> all(table.rows());
  for (std::size_t row = 0; row < all.size(); ++row) all[row] = {parts[0][row], parts[1][row], parts[2][row]};
  return all;
}

std::vector<double> optional_column(const NumberTable& table, const std::string& name) {
  const std::optional<std::size_t> number = table.find({name});
  return number ? table.column(*number) : std::vector<double>{};
}

std::vector<double> degrees_in(const NumberTable& table, std::string_view name) {
  const std::optional<std::size_t> number = table.find_word({name});
  if (!number) return {};
  const std::string& heading = table.headings()[*number];
  if (!has_word(heading, "deg") && !has_word(heading, "degrees"))
    throw table.error_in_header(
        fmt::format("The column {} must be in degrees. Call it {}_deg.", heading, name));
  return table.column(*number);
}

void require_consecutive_views(const NumberTable& table) {
  const std::vector<double> views = optional_column(table, "view");
  for (std::size_t row = 1; row < views.size(); ++row) {
    if (views[row] == views[row - 1] + 1) continue;
    throw table.error_in_row(
        row, fmt::format("View {:g} follows view {:g}, which leaves a gap or repeats. Add the missing "
                         "rows, or number the views anew.",
                         views[row], views[row - 1]));
  }
}

std::vector<double> currents_in(const NumberTable& table) {
  const std::optional<std::size_t> number = table.find_word({"current", "ma", "mas"});
  return number ? table.positive(*number) : std::vector<double>{};
}

std::vector<PoseList::Place> places_in(const NumberTable& table, Lengths& lengths) {
  const auto in_mm = [&](const std::string& name) { return lengths.column(name); };
  const auto plain = [&](const std::string& name) { return optional_column(table, name); };
  const std::vector<Vec3> sources = vectors(table, "source", in_mm);
  const std::vector<Vec3> detectors = vectors(table, "detector", in_mm);
  const std::vector<Vec3> across = vectors(table, "u", plain);
  const std::vector<Vec3> up = vectors(table, "v", plain);
  if (sources.empty() || detectors.empty() || across.size() != up.size()) {
    throw table.error_in_header(
        "These are not the columns of a list of poses. Give source_x_mm to detector_z_mm, with or "
        "without u_x to v_z; or primary_deg and secondary_deg.");
  }
  std::vector<PoseList::Place> places;
  const double first_mm = length(detectors[0] - sources[0]);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const Vec3 ray = detectors[row] - sources[row];
    if (length(ray) < 5 || std::max(length(sources[row]), length(detectors[row])) > 1e6)
      throw table.error_in_row(row,
                               "The source is within 5 mm of the detector, or over a kilometre away. Correct "
                               "the row, or the unit in the header.");
    if (std::abs(std::log10(length(ray) / first_mm)) > 0.8) {
      throw table.error_in_row(
          row, fmt::format("The detector is {:g} mm from the source here, but {:g} mm in the first row, "
                           "which looks like mixed units. Give all rows in one.",
                           length(ray), first_mm));
    }
    places.push_back({sources[row], detectors[row], std::nullopt});
    if (across.empty()) continue;
    const Vec3 u = normalized(across[row]);
    const Vec3 v = normalized(up[row]);
    if (!(std::abs(dot(u, v)) < 1e-2 && std::abs(dot(cross(u, v), normalized(ray))) > 0.05))
      throw table.error_in_row(
          row, "u and v must be at right angles, and span a panel that faces the source. Correct them.");
    places.back().across_and_up = {u, normalized(v - u * dot(u, v))};
  }
  return places;
}

}  // namespace

PoseList read_poses(const std::filesystem::path& file, Anode anode) {
  const NumberTable table = NumberTable::read(file, {"primary"});
  if (table.rows() > kMostViews)
    throw table.error_in_row(kMostViews, "There are over a million views. Split the list.");
  require_consecutive_views(table);
  Lengths lengths(table);
  PoseList poses;
  if (const std::optional<std::size_t> kv = table.find_word({"kv", "kvp", "voltage", "potential"}))
    poses.kv = table.column(*kv);
  for (std::size_t row = 0; row < poses.kv.size(); ++row) {
    if (std::string fault = voltage_fault(anode, poses.kv[row]); !fault.empty())
      throw table.error_in_row(row, std::move(fault));
  }

  const std::vector<double> primary = degrees_in(table, "primary");
  if (primary.empty()) {
    poses.places = places_in(table, lengths);
    poses.currents = currents_in(table);
    return poses;
  }
  if (!lengths.column("source_x").empty())
    throw table.error_in_header("The list gives both angles and the source's place. Keep one of them.");
  std::vector<double> secondary = degrees_in(table, "secondary");
  std::vector<Vec3> shifts =
      vectors(table, "shift", [&](const std::string& name) { return lengths.column(name); });
  secondary.resize(table.rows());
  shifts.resize(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row)
    poses.motions.push_back({primary[row], secondary[row], shifts[row]});
  read_event_columns(table, poses);
  if (poses.events.empty()) poses.currents = currents_in(table);
  return poses;
}

Scan with_currents_read(Scan scan) {
  const NumberTable table = NumberTable::read(scan.current_file);
  const std::optional<std::size_t> angle = table.find({"angle_deg"});
  const std::vector<double> positions = Lengths(table).column("position");
  scan.current = currents_in(table);
  if (scan.current.empty() || (angle && !positions.empty()) ||
      (!angle && positions.empty() && !table.find({"view"})))
    throw table.error_in_header(
        "These are not the columns of tube currents. Give current, and one of view, angle_deg and "
        "position_mm.");
  if (angle) {
    scan.modulation = Modulation::angle;
    scan.current_at = table.ascending(*angle);
  } else if (!positions.empty()) {
    scan.modulation = Modulation::position;
    scan.current_at = positions;
    // A table may be listed from either end.
    if (positions.front() > positions.back()) {
      std::ranges::reverse(scan.current_at);
      std::ranges::reverse(scan.current);
    }
    if (std::ranges::adjacent_find(scan.current_at, std::greater_equal{}) != scan.current_at.end())
      throw table.error_in_header("The positions are out of order. Sort the rows, and give each once.");
  } else {
    scan.modulation = Modulation::view;
    require_consecutive_views(table);
    const std::int64_t moving = view_count(scan) - (is_still_view(scan, 0) ? 1 : 0);
    if (std::ssize(scan.current) != moving)
      throw table.error_in_header(fmt::format(
          "The file has {} views, and the scan {}. Give one row for each.", scan.current.size(), moving));
  }
  return scan;
}

Bowtie with_profile_read(Bowtie bowtie) {
  const NumberTable table = NumberTable::read(bowtie.file);
  const std::optional<std::size_t> angle = table.find({"angle_deg"});
  const std::optional<std::size_t> kerma = table.find({"kerma", "relative_kerma", "kerma_mgy", "kerma_ugy"});
  bowtie.thickness_mm = Lengths(table).column("thickness");
  if (!angle || kerma.has_value() != bowtie.thickness_mm.empty())
    throw table.error_in_header(
        "These are not the columns of a bowtie. Give angle_deg, and either thickness_mm or kerma.");
  bowtie.angles_deg = table.ascending(*angle);
  bowtie.kind = kerma ? BowtieKind::measured : BowtieKind::thickness;
  if (kerma) bowtie.relative_kerma = table.positive(*kerma);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (std::abs(bowtie.angles_deg[row]) > 90 || (!kerma && bowtie.thickness_mm[row] < 0))
      throw table.error_in_row(
          row, "The angle is beyond 90 degrees, or the thickness is negative. Correct the row.");
  }
  return bowtie;
}

}  // namespace skiagram
