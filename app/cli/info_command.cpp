#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/cli/inputs.hpp"
#include "engine/image/image_voxels.hpp"
#include "engine/io/body_files.hpp"
#include "engine/io/dicom/ct_reader.hpp"
#include "engine/io/mesh/mesh_reader.hpp"

namespace skiagram::cli {
namespace {

// Each fact goes into both forms of the reply.
class Facts {
 public:
  template <class T>
  void add(const char* key, const char* label, const T& value, const std::string& text) {
    reply.json[key] = value;
    reply.text += fmt::format("{:<20}{}\n", label, text);
  }
  void add(const char* key, const char* label, double value) {
    add(key, label, value, fmt::format("{:.12g}", value));
  }
  void add(const char* key, const char* label, const std::vector<double>& values) {
    add(key, label, values, fmt::format("{:.7g}", fmt::join(values, "  ")));
  }
  void add(const char* key, const char* label, Vec3 v) {
    add(key, label, std::vector{v.x + 0.0, v.y + 0.0, v.z + 0.0});
  }

  Reply reply;
};

void describe_image(const Image& image, Facts& facts) {
  const ImageStatistics found = statistics_of(image);
  const Frame d = image.direction();
  std::vector direction{d.x.x, d.y.x, d.z.x, d.x.y, d.y.y, d.z.y, d.x.z, d.y.z, d.z.z};
  for (double& cosine : direction) cosine += 0.0;
  facts.add("size", "Size", std::array{image.size.x, image.size.y, image.size.z},
            fmt::format("{} x {} x {}", image.size.x, image.size.y, image.size.z));
  facts.add("spacing_mm", "Spacing, mm", image.spacing_mm());
  facts.add("origin_mm", "Origin, mm", image.origin_mm());
  facts.add("direction", "Direction", direction);
  facts.add("min", "Least value", found.min);
  facts.add("max", "Greatest value", found.max);
  facts.add("sum", "Sum", found.sum);
}

void describe_ct(const Body& body, Facts& facts) {
  const dicom::Ct ct = dicom::read_ct(dicom::find_series(body.file), body.series, body.file);
  describe_image(ct.image, facts);
  facts.add("series", "Series", ct.series, ct.series);
  facts.add("slices", "Slices", ct.slices, std::to_string(ct.slices));
  const Acquisition& scan = ct.acquisition;
  facts.add("patient_position", "Patient position", scan.patient_position, scan.patient_position);
  for (const auto& [key, label, value] : {std::tuple{"kv", "kV", scan.kv},
                                          {"collimation_mm", "Collimation, mm", scan.collimation_mm},
                                          {"pitch", "Pitch", scan.pitch},
                                          {"ctdi_vol_mgy", "CTDIvol, mGy", scan.ctdi_vol_mgy}})
    facts.add(key, label, value ? nlohmann::ordered_json(*value) : nullptr,
              value ? fmt::format("{:.5g}", *value) : "not in the tags");
  if (!scan.currents.empty()) {
    const auto [low, high] = std::ranges::minmax(scan.currents, {}, &Acquisition::Current::ma);
    facts.add("current_ma", "Current, mA", std::array{low.ma, high.ma},
              fmt::format("{:g} to {:g}", low.ma, high.ma));
  }
  facts.reply.json["notes"] = ct.notes;
  for (const std::string& note : ct.notes) facts.reply.text += note + '\n';
  for (const std::string& doubt : ct.doubts) fmt::print(stderr, "warning: {}\n", doubt);
}

void describe_adult(const Body& body, Facts& facts) {
  const auto loaded = BodyFiles().load(body);
  describe_image(labels_of(*loaded->volume), facts);
  double kg = 0;
  for (std::size_t number = 0; const Label& label : loaded->labels)
    kg += label.density_g_cm3 * static_cast<double>(loaded->volume->palette[number++].voxels) *
          product(loaded->volume->spacing_mm) / 1e6;
  facts.add("mass_kg", "Mass, kg", kg, fmt::format("{:.2f}", kg));
}

// In the unit of the file.
void describe_mesh(const Body& body, Facts& facts) {
  const Mesh mesh = read_mesh(body.file);
  facts.add("triangles", "Triangles", mesh.given_triangles(), std::to_string(mesh.given_triangles()));
  facts.add("shells", "Shells", mesh.shells(), std::to_string(mesh.shells()));
  facts.add("extent", "Extent", mesh.bounds().size());
  facts.add("center", "Centre", mesh.bounds().centre());
  facts.add("closed", "Closed", mesh.is_closed(), mesh.is_closed() ? "yes" : "no");
  facts.add("volume", "Volume", mesh.is_closed() ? nlohmann::ordered_json(mesh.volume()) : nullptr,
            mesh.is_closed() ? fmt::format("{:.6g}", mesh.volume()) : "none");
  if (mesh.is_closed() && std::abs(mesh.volume_as_wound() / mesh.volume() - 1) > 1e-3) {
    facts.add("volume_as_wound", "As the file has it", mesh.volume_as_wound(),
              fmt::format("{:.6g}; some faces point the wrong way or shells cross, which was mended",
                          mesh.volume_as_wound()));
  }
  if (const std::string fault = fault_of(mesh); !fault.empty()) {
    facts.reply.json["problem"] = fault;
    facts.reply.text += fault + '\n';
  }
}

}  // namespace

Reply info(const Options& options) {
  const FileKind kind = kind_of(options.file);
  if (kind == FileKind::project || kind == FileKind::deck || kind == FileKind::result)
    throw InputError::in_file(options.file, 0,
                              fmt::format("This is not a volume or a mesh. Use `skiagram {}`.",
                                          kind == FileKind::result ? "report" : "check"));
  const Body body = body_of(options);
  Facts facts;
  if (body.shape == BodyShape::mesh) {
    describe_mesh(body, facts);
  } else if (body.shape == BodyShape::icrp110) {
    describe_adult(body, facts);
  } else if (kind == FileKind::dicom) {
    describe_ct(body, facts);
  } else {
    describe_image(image_of(body), facts);
  }
  return facts.reply;
}

}  // namespace skiagram::cli
