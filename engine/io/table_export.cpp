#include "engine/io/table_export.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tiffio.h>

#include <algorithm>
#include <memory>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/core/units.hpp"
#include "engine/io/staged_files.hpp"

namespace skiagram {
namespace {

std::string csv_cell(const Cell& cell) {
  if (const auto* number = std::get_if<double>(&cell)) return fmt::format("{:.7g}", *number);
  const auto& text = std::get<std::string>(cell);
  std::string escaped = trimmed(text).find_first_of("=+-@") == 0 ? "\"'" : "\"";
  for (const char c : text) escaped.append(c == '"' ? 2 : 1, c);
  return escaped + '"';
}

}  // namespace

std::string format_csv(const Table& table) {
  std::string text;
  for (const std::vector<Cell>& row : table) {
    std::vector<std::string> cells(row.size());
    std::ranges::transform(row, cells.begin(), csv_cell);
    text += fmt::format("{}\n", fmt::join(cells, ","));
  }
  return text;
}

void write_float_tiff(const std::filesystem::path& file, std::span<const float> values, std::uint32_t columns,
                      double column_mm, double row_mm) {
  StagedFiles files;
  files.reserve(file, values.size_bytes());
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(TIFFOpen(files.stage(file).c_str(), "w"), TIFFClose);
  const auto rows = static_cast<std::uint32_t>(values.size() / columns);
  bool written = tiff != nullptr;
  const auto set = [&](std::uint32_t tag, auto value) {
    written = written && TIFFSetField(tiff.get(), tag, value) == 1;
  };
  set(TIFFTAG_IMAGEWIDTH, columns);
  set(TIFFTAG_IMAGELENGTH, rows);
  set(TIFFTAG_BITSPERSAMPLE, 32);
  set(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
  set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_CENTIMETER);
  set(TIFFTAG_XRESOLUTION, units::kMmPerCm / column_mm);
  set(TIFFTAG_YRESOLUTION, units::kMmPerCm / row_mm);
  std::vector<float> line(columns);
  for (std::uint32_t row = 0; row < rows && written; ++row) {
    std::ranges::copy(values.subspan(std::size_t{rows - 1 - row} * columns, columns), line.begin());
    written = TIFFWriteScanline(tiff.get(), line.data(), row) == 1;
  }
  if (!written || TIFFFlush(tiff.get()) != 1)
    throw RunError(file.string() + ": Cannot write the image. Check that the disk has room.");
  tiff.reset();
  files.commit();
}

}  // namespace skiagram
