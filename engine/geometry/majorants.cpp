#include "engine/geometry/majorants.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>

#include "engine/geometry/zone_partition.hpp"

namespace skiagram {
namespace {

constexpr std::size_t kMostZones = 65536;
constexpr std::size_t kMostRows = 256;

float highest_attenuation(const DensityBounds& content, const AttenuationTable::View& table,
                          std::uint32_t bin, float kev) {
  float highest = 0;
  for (const auto& [material, density] : content.entries()) {
    highest = std::max(highest, density * table.total(material, bin, kev));
  }
  return highest;
}

std::vector<float> attenuation_by_cell(const CellGrid& grid, const InteractionTables::View& view, float kev) {
  std::vector<float> by_content;
  by_content.reserve(grid.contents.size());
  for (const DensityBounds& content : grid.contents) {
    by_content.push_back(highest_attenuation(content, view.attenuation, view.grid.bin_of(kev), kev));
  }
  std::vector<float> by_cell(grid.content_of.size());
  std::ranges::transform(grid.content_of, by_cell.begin(),
                         [&](std::uint32_t content) { return by_content[content]; });
  return by_cell;
}

void include_all(const DensityBounds& part, DensityBounds& whole) {
  for (const DensityBounds::Entry& entry : part.entries()) whole.include(entry);
}

DensityBounds content_of(const CellGrid& grid, const ZoneBox& box) {
  DensityBounds all;
  std::uint32_t last = UINT32_MAX;
  for_each_index(box.first, box.end, [&](Index3 cell) {
    const std::uint32_t content = grid.content_of[flat_index(cell, grid.size)];
    if (content == last) return;
    last = content;
    include_all(grid.contents[content], all);
  });
  return all;
}

using Row = std::vector<float>;

Row row_for(const DensityBounds& content, const InteractionTables& tables) {
  Mirror host;
  const AttenuationTable::View table = tables.attenuation.view(host);
  Row row(tables.grid.bins());
  for (std::uint32_t bin = 0; bin < row.size(); ++bin) {
    row[bin] =
        std::max(highest_attenuation(content, table, bin, static_cast<float>(tables.grid.low_kev(bin))),
                 highest_attenuation(content, table, bin, static_cast<float>(tables.grid.high_kev(bin))));
  }
  return row;
}

// Zones share rows, so that the table stays in the nearest cache.
class RowTable {
 public:
  // The first row bounds the whole scene, so some row always fits.
  RowTable(const DensityBounds& everything, const InteractionTables& tables, std::uint32_t typical_bin)
      : tables_(&tables), typical_bin_(typical_bin), rows_{row_for(everything, tables)} {}

  std::uint32_t number_for(const DensityBounds& content) {
    const auto [entry, is_new] = numbers_.try_emplace(content, 0);
    if (!is_new) return entry->second;
    Row wanted = row_for(content, *tables_);
    std::uint32_t& best = entry->second;
    for (std::uint32_t i = 1; i < rows_.size(); ++i) {
      if (rows_[i][typical_bin_] < rows_[best][typical_bin_] &&
          std::ranges::equal(rows_[i], wanted, std::greater_equal{}))
        best = i;
    }
    constexpr float kTolerableExcess = 1.08F;
    if (rows_[best][typical_bin_] > kTolerableExcess * wanted[typical_bin_] && rows_.size() < kMostRows) {
      best = static_cast<std::uint32_t>(rows_.size());
      rows_.push_back(std::move(wanted));
    }
    return best;
  }

  const std::vector<Row>& rows() const { return rows_; }

 private:
  const InteractionTables* tables_;
  std::uint32_t typical_bin_;
  std::vector<Row> rows_;
  std::map<DensityBounds, std::uint32_t> numbers_;
};

}  // namespace

Majorants::Majorants(const CellGrid& grid, const InteractionTables& tables, float typical_kev)
    : bins_(static_cast<std::uint32_t>(tables.grid.bins())),
      cell_mm_(grid.cell_mm().as<float>()),
      zone_of_cell_(grid.content_of.size()) {
  Mirror host;
  const InteractionTables::View view = tables.view(host);
  typical_kev = std::clamp(typical_kev, view.grid.lowest_kev, view.grid.highest_kev);
  const std::vector<float> attenuation = attenuation_by_cell(grid, view, typical_kev);
  std::vector<ZoneBox> boxes;
  // Shrinking the cells makes entries dearer, and so zones fewer.
  for (double scale = 1; boxes.empty() || boxes.size() > kMostZones; scale /= 4) {
    boxes = partition_into_zones(attenuation, grid.size, grid.cell_mm() * scale);
  }

  tbb::parallel_for(std::size_t{0}, boxes.size(), [&](std::size_t number) {
    for_each_index(boxes[number].first, boxes[number].end, [&](Index3 cell) {
      zone_of_cell_[flat_index(cell, grid.size)] = static_cast<std::uint16_t>(number);
    });
  });
  widen_zones(boxes, attenuation, grid.size);
  std::vector<DensityBounds> contents(boxes.size());
  tbb::parallel_for(std::size_t{0}, boxes.size(),
                    [&](std::size_t number) { contents[number] = content_of(grid, boxes[number]); });
  DensityBounds everything;
  for (const DensityBounds& content : contents) include_all(content, everything);
  RowTable rows(everything, tables, view.grid.bin_of(typical_kev));
  for (std::size_t number = 0; const ZoneBox& box : boxes) {
    zones_.push_back({box.first.x | box.end.x << 8 | box.first.y << 16 | box.end.y << 24,
                      box.first.z | box.end.z << 8 | rows.number_for(contents[number++]) << 16});
  }
  for (const Row& row : rows.rows()) bounds_.insert(bounds_.end(), row.begin(), row.end());
}

}  // namespace skiagram
