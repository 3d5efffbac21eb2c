#include "engine/io/volume/vtk_writer.hpp"

#include <fmt/format.h>

#include "engine/image/resampling.hpp"
#include "engine/project/file_kind.hpp"

namespace skiagram {
namespace {

std::string text_of(Vec3 v) {
  return fmt::format("{:.10g} {:.10g} {:.10g}", v.x + 0.0, v.y + 0.0, v.z + 0.0);
}

// Decoding big-endian values is the same swap as encoding them.
Image in_big_endian(Image image) {
  return decoded(std::move(image), {.is_big_endian = true});
}

void write_xml(StagedFiles& files, const std::filesystem::path& file, const Image& image,
               const std::string& unit) {
  constexpr std::array kTypes{"UInt8", "Int16", "UInt16", "Float32"};
  const Frame d = image.direction();
  const std::string header =
      fmt::format(R"(<?xml version="1.0"?>
<VTKFile type="ImageData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<ImageData WholeExtent="{0}" Origin="{1}" Spacing="{2}" Direction="{3} {4} {5}">
<Piece Extent="{0}"><PointData Scalars="{6}">
<DataArray type="{7}" Name="{6}" format="appended" offset="0"/>
</PointData></Piece>
</ImageData>
<AppendedData encoding="raw">_)",
                  fmt::format("0 {} 0 {} 0 {}", image.size.x - 1, image.size.y - 1, image.size.z - 1),
                  text_of(image.origin_mm()), text_of(image.spacing_mm()), text_of({d.x.x, d.y.x, d.z.x}),
                  text_of({d.x.y, d.y.y, d.z.y}), text_of({d.x.z, d.y.z, d.z.z}), unit,
                  kTypes.at(static_cast<std::size_t>(image.type)));
  const std::vector<std::uint64_t> length{image.bytes.size()};
  files.write(file, {header, bytes_of(length), bytes_of(image.bytes), "\n</AppendedData>\n</VTKFile>\n"});
}

void write_legacy(StagedFiles& files, const std::filesystem::path& file, Image image,
                  const std::string& unit) {
  constexpr std::array kTypes{"unsigned_char", "short", "unsigned_short", "float"};
  image = in_big_endian(reoriented(std::move(image), {}));
  const Index3 size = image.size;
  const Frame d = image.direction();
  const bool is_oblique = std::min({d.x.x, d.y.y, d.z.z}) < 1 - 1e-10;
  std::string header = fmt::format(
      "# vtk DataFile Version 3.0\nSkiagram, {}, LPS in mm\nBINARY\nDATASET {}\nDIMENSIONS {} {} {}\n", unit,
      is_oblique ? "STRUCTURED_GRID" : "STRUCTURED_POINTS", size.x, size.y, size.z);
  Image points;
  if (is_oblique) {
    header += fmt::format("POINTS {} float\n", element_count(size));
    points = Image::blank({3 * size.x, size.y, size.z}, {}, ValueType::float32);
    for_each_index({}, size, [&, places = points.values<Vec3f>()](Index3 at) {
      places[flat_index(at, size)] = image.to_world.point(at.as<double>() + Vec3{0.5, 0.5, 0.5}).as<float>();
    });
    points = in_big_endian(std::move(points));
  } else {
    header += fmt::format("ORIGIN {}\nSPACING {}", text_of(image.origin_mm()), text_of(image.spacing_mm()));
  }
  const std::string scalars =
      fmt::format("\nPOINT_DATA {}\nSCALARS values {} 1\nLOOKUP_TABLE default\n", element_count(size),
                  kTypes.at(static_cast<std::size_t>(image.type)));
  files.write(file, {header, bytes_of(points.bytes), scalars, bytes_of(image.bytes), "\n"});
}

}  // namespace

void write_vtk(StagedFiles& files, const std::filesystem::path& file, Image image, const std::string& unit) {
  if (ending_of(file) == ".vti") return write_xml(files, file, image, unit);
  write_legacy(files, file, std::move(image), unit);
}

}  // namespace skiagram
