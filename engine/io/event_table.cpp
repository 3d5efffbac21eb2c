#include "engine/io/event_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/project/field.hpp"

namespace skiagram {
namespace {

using Words = std::initializer_list<std::string_view>;
using Unit = std::pair<std::string_view, double>;

constexpr std::array<Unit, 3> kLengths{{{"mm", 1}, {"cm", units::kMmPerCm}, {"m", units::kMmPerM}}};
constexpr std::array<Unit, 3> kAreas{{{"mm2", 1}, {"cm2", 1e2}, {"m2", 1e6}}};
constexpr std::array<Unit, 3> kKermas{{{"mgy", 1}, {"gy", 1e3}, {"ugy", 1e-3}}};

bool has_any(const std::string& heading, Words words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return has_word(heading, word); });
}

// Each column is found by the words of its heading, which must state its unit.
class EventColumns {
 public:
  explicit EventColumns(const NumberTable& table) : table_(&table), is_used_(table.headings().size()) {}

  // In the first of the units; empty if there is no such column.
  template <class Test>
  std::vector<double> read(std::string_view what, const std::array<Unit, 3>& known, Range range,
                           Test is_named) {
    const std::optional<std::size_t> number = table_->find_column(what, is_named);
    if (!number) return {};
    is_used_[*number] = true;
    const std::string& heading = table_->headings()[*number];
    const auto* unit = std::ranges::find_if(known, [&](const Unit& u) { return has_word(heading, u.first); });
    if (has_any(heading, {"cumulative", "cumulated", "accumulated", "cum", "running"}))
      throw table_->error_in_header(
          fmt::format("The column {} is a running sum. Give each event's own {}.", heading, what));
    if (unit == known.end())
      throw table_->error_in_header(
          fmt::format("The column {} has no unit that is known here. End its name in _{}, _{} or _{}.",
                      heading, known[0].first, known[1].first, known[2].first));
    std::vector<double> values = table_->column(*number);
    for (std::size_t row = 0; row < values.size(); ++row) {
      values[row] *= unit->second;
      if (values[row] < range.low || values[row] > range.high)
        throw table_->error_in_row(
            row,
            fmt::format(
                "The {} is {:g} {}, and must be from {:g} to {:g}. Correct it, or the unit in the header.",
                what, values[row], known[0].first, range.low, range.high));
    }
    return values;
  }

  // A column that looks as if it mattered must not be passed over.
  void refuse_unused() const {
    for (std::size_t i = 0; const std::string& heading : table_->headings()) {
      const bool is_other_angle =
          has_any(heading, {"deg", "degrees", "angle", "lao", "rao", "cran", "caud", "cranial", "caudal"}) &&
          !has_any(heading, {"primary", "secondary"});
      if (is_used_[i++] || !(is_other_angle || has_any(heading, {"table", "field", "distance", "filter",
                                                                 "filtration", "collimation"})))
        continue;
      throw table_->error_in_header(fmt::format(
          "The column {} is not understood. Rename it as docs/dose.md lists, or remove it.", heading));
    }
  }

 private:
  const NumberTable* table_;
  std::vector<bool> is_used_;
};

std::vector<std::array<double, 2>> fields_in(const NumberTable& table, EventColumns& columns) {
  const auto side = [&](std::string_view what, Words words) {
    return columns.read(what, kLengths, {1, 2000},
                        [&](const std::string& h) { return has_word(h, "field") && has_any(h, words); });
  };
  std::vector<double> widths = side("field's width", {"width", "x"});
  std::vector<double> heights = side("field's height", {"height", "y"});
  std::vector<double> squares = side("field's side", {"side", "size"});
  const std::vector<double> areas = columns.read("field's area", kAreas, {1, 4e6}, [](const std::string& h) {
    return has_word(h, "field") && has_word(h, "area");
  });
  if (widths.size() != heights.size())
    throw table.error_in_header("The field has only a width or a height. Give both, or field_side_mm.");
  for (std::size_t row = squares.size(); row < areas.size(); ++row) squares.push_back(std::sqrt(areas[row]));
  if (widths.empty()) widths = heights = squares;
  std::vector<std::array<double, 2>> fields(widths.size());
  for (std::size_t row = 0; row < fields.size(); ++row) fields[row] = {widths[row], heights[row]};
  return fields;
}

void read_geometry(const NumberTable& table, EventColumns& columns, std::vector<PoseList::Angles>& motions) {
  const auto distance = [&](std::string_view what, Words far_end, Words short_names) {
    return columns.read(what, kLengths, {200, 5000}, [&](const std::string& h) {
      return (has_word(h, "source") && has_any(h, far_end)) || has_any(h, short_names);
    });
  };
  const std::vector<double> isocentre =
      distance("distance to the isocentre", {"isocenter", "isocentre"}, {"sod", "sad"});
  const std::vector<double> detector = distance("distance to the detector", {"detector"}, {"sid", "sdd"});
  const std::vector<double> reference = distance("distance to the reference point", {"reference"}, {});
  const std::vector<std::array<double, 2>> fields = fields_in(table, columns);
  for (std::size_t row = 0; row < motions.size(); ++row) {
    if (!isocentre.empty()) motions[row].isocentre_mm = isocentre[row];
    if (!detector.empty()) motions[row].detector_mm = detector[row];
    if (!reference.empty()) motions[row].reference_mm = reference[row];
    if (!fields.empty()) motions[row].field_mm = fields[row];
    if (!isocentre.empty() && !detector.empty() && detector[row] <= isocentre[row])
      throw table.error_in_row(
          row, "The detector is nearer the source than the isocentre is. Check the two distances.");
  }
  for (int axis = 0; const std::string_view letter : {"x", "y", "z"}) {
    const std::vector<double> moved =
        columns.read("table's place", kLengths, {-5000, 5000},
                     [&](const std::string& h) { return has_word(h, "table") && has_word(h, letter); });
    for (std::size_t row = 0; row < moved.size(); ++row) motions[row].shift_mm[axis] -= moved[row];
    ++axis;
  }
}

void refuse_totals(const NumberTable& table) {
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string name = csv::heading_of(table.text(row, 0));
    if (has_any(name, {"total", "totals", "subtotal", "sum", "summe", "gesamt", "mean", "average"}))
      throw table.error_in_row(
          row, "This row looks like a sum of others. Remove it, or give the event another name.");
  }
}

template <class T>
void keep_lit(std::vector<T>& values, const std::vector<double>& kermas) {
  std::vector<T> kept;
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (kermas[row] > 0) kept.push_back(values[row]);
  }
  values = std::move(kept);
}

}  // namespace

void read_event_columns(const NumberTable& table, PoseList& poses) {
  EventColumns columns(table);
  poses.copper_mm = columns.read("copper", kLengths, {0, 10},
                                 [](const std::string& h) { return has_any(h, {"copper", "cu"}); });
  const std::vector<double> kermas = columns.read("air kerma", kKermas, {0, 1e6}, [](const std::string& h) {
    return has_any(h, {"kerma", "rak", "rp"}) && !has_any(h, {"area", "product", "rate"});
  });
  read_geometry(table, columns, poses.motions);
  columns.refuse_unused();
  if (kermas.empty()) return;
  refuse_totals(table);

  const std::optional<std::size_t> named = table.find({"event", "event_number", "event_id"});
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string name = named ? table.text(row, *named) : "";
    poses.events.push_back({name.empty() ? std::to_string(row + 1) : name, kermas[row]});
  }
  keep_lit(poses.motions, kermas);
  keep_lit(poses.kv, kermas);
  keep_lit(poses.copper_mm, kermas);
  keep_lit(poses.events, kermas);
  if (poses.events.empty()) throw table.error_in_header("No event has any air kerma. Check that column.");
}

}  // namespace skiagram
