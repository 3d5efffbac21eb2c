#include "engine/io/mcgpu/deck.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/core/text.hpp"
#include "engine/core/units.hpp"
#include "engine/io/line_reader.hpp"
#include "engine/io/mcgpu/voxel_file.hpp"

namespace skiagram::mcgpu {
namespace fs = std::filesystem;
namespace {

constexpr double kFewestHistories = 100'000;  // a smaller count means seconds

template <std::size_t kCount>
std::array<double, kCount> in_mm(std::array<double, kCount> cm) {
  for (double& length : cm) length *= units::kMmPerCm;
  return cm;
}

class DeckParser {
 public:
  DeckParser(std::string_view text, const fs::path& file, fs::path working_folder)
      : lines_(file, text), working_folder_(std::move(working_folder)) {
    study_.file = file;
    project_.title = file.stem().string();
    project_.surroundings = "vacuum";
  }

  Study parse() {
    read_configuration();
    read_source();
    read_detector();
    read_trajectory();
    read_dose();
    read_voxels();
    read_materials();
    study_.project = std::move(project_);
    study_.deck = requests_;
    return std::move(study_);
  }

 private:
  void section(std::string_view title, std::string_view version) {
    if (lower_case(lines_.skip_to(title)).find(version) != std::string::npos) return;
    throw lines_.error(fmt::format(
        "This section is not in MC-GPU 1.3's format, the one that Skiagram reads. Rewrite it as \"{} {}\".",
        title, version));
  }

  void mark(const std::string& key) { study_.lines[key] = lines_.line_number(); }

  void warn(std::size_t line, std::string message) {
    study_.warnings.push_back({Severity::warning, "", std::move(message), study_.file, line});
  }

  template <std::size_t kCount>
  std::array<double, kCount> numbers(const std::string& key, std::string_view what) {
    const auto values = lines_.numbers<kCount>(what);
    mark(key);
    return values;
  }

  std::int64_t whole(const std::string& key, double low, double high, std::string_view what) {
    return lines_.whole(numbers<1>(key, what)[0], low, high, what);
  }

  bool yes_or_no(std::string_view what) {
    const std::string answer = lower_case(lines_.record(what));
    if (answer.starts_with("ye") || answer.starts_with("no")) return answer.starts_with("ye");
    throw lines_.error(fmt::format("{} is not an answer. Write YES or NO for {}.", in_quotes(answer), what));
  }

  // MC-GPU ends a name at its first space. The whole of it is tried first, so that folders may have spaces.
  fs::path input_file(std::string_view record) {
    std::string_view words = record;
    const fs::path beside = fs::absolute(study_.file).parent_path();
    std::error_code ignored;
    for (const std::string_view name : {record, take_word(words)}) {
      const fs::path here = fs::absolute(working_folder_ / name);
      const bool is_here = fs::exists(here, ignored);
      const bool is_beside = fs::exists(beside / name, ignored);
      if (is_here && is_beside && !fs::equivalent(here, beside / name)) {
        warn(lines_.line_number(),
             fmt::format("{} is both in the current folder and beside the deck. The first is used, as "
                         "in MC-GPU; run from the deck's folder to use the other.",
                         in_quotes(name)));
      }
      if (is_here || is_beside) return fs::weakly_canonical(is_here ? here : beside / name);
    }
    throw lines_.error(
        fmt::format("There is no file {} in the current folder or beside the deck. Correct the name.",
                    in_quotes(record)));
  }

  void read_configuration() {
    section("SECTION SIMULATION CONFIG", "v.2009-05-12");
    constexpr std::string_view kCount = "the number of histories, or of seconds";
    const std::int64_t count = lines_.whole(std::floor(numbers<1>("run", kCount)[0]), 1, 1e18, kCount);
    if (static_cast<double>(count) < kFewestHistories) {
      project_.run.seconds = static_cast<double>(count);
    } else {
      project_.run.histories = count;
    }
    // A negative seed keeps its 32 bits.
    const std::int64_t seed = whole("run.seed", -0x1p31, 0x1p53, "the random seed");
    project_.run.seed = seed < 0 ? seed + (std::int64_t{1} << 32) : seed;
    requests_.card = static_cast<int>(whole("card", -1e6, 1e6, "the GPU's number"));
    lines_.numbers<1>("the threads per block");
    lines_.numbers<1>("the histories per thread");
  }

  void read_source() {
    section("SECTION SOURCE", "v.2011-07-12");
    Source& source = project_.source;
    source.spectrum = SpectrumKind::file;
    source.file = input_file(lines_.record("the spectrum's file name"));
    mark("source.file");
    source.position_mm = in_mm(numbers<3>("source.position_mm", "the source's x, y and z in cm"));
    source.direction = numbers<3>("source.direction", "the beam's three direction cosines");
    const auto [across, height] = numbers<2>("source.field_deg", "the two apertures in degrees");
    if (across < 0 || height < 0) return;
    source.field = FieldKind::angles;
    source.field_deg = {across, height};
    // MC-GPU turns the field of a vertical beam by a right angle against the detector.
    if (source.direction[0] == 0 && source.direction[1] == 0 && across <= 180)
      source.field_deg = {height, across};
  }

  void read_detector() {
    section("SECTION IMAGE DETECTOR", "v.2009-12-02");
    Panel& panel = project_.detector;
    panel.is_virtual = true;
    panel.tally_spectrum = false;
    requests_.image_file = lines_.record("the image's file name");
    const auto pixels = numbers<2>("detector.pixels", "the number of pixels along x and z");
    for (std::size_t axis = 0; axis < 2; ++axis)
      panel.pixels.at(axis) = lines_.whole(pixels.at(axis), 1, 65535, "the number of pixels");
    panel.size_mm = in_mm(numbers<2>("detector.size_mm", "the image's width and height in cm"));
    panel.distance_mm = in_mm(numbers<1>("detector.distance_mm", "the source-to-detector distance in cm"))[0];
  }

  void read_trajectory() {
    section("SECTION CT SCAN TRAJECTORY", "v.2011-10-25");
    const std::int64_t views = whole("scan.views", 0, 1e6, "the number of projections");
    if (views <= 1) return;
    const Vec3 heading = normalized(to_vec3(project_.source.direction));
    if (std::abs(heading.z) > 1e-5) {
      throw lines_.error(
          "A scan needs a beam at right angles to z. Set the third direction cosine to 0, or ask for one "
          "projection.");
    }
    Scan& scan = project_.scan;
    const double step_deg = numbers<1>("scan.step_deg", "the angle between projections")[0];
    scan.views = views;
    scan.step_deg = step_deg == 0 ? 360 : step_deg;
    select_views(std::atan2(heading.y, heading.x) / units::kRadiansPerDegree + 180, step_deg);
    const double radius_mm =
        in_mm(numbers<1>("scan.axis_mm", "the distance from the source to the axis in cm"))[0];
    if (radius_mm < 0 || radius_mm > project_.detector.distance_mm) {
      throw lines_.error(
          "The axis is not between the source and the detector. Give a distance from 0 to the detector's.");
    }
    const Vec3 axis = to_vec3(project_.source.position_mm) + heading * radius_mm;
    scan.axis_mm = {axis.x, axis.y};
    const double feed_mm = in_mm(numbers<1>("scan.feed_mm", "the translation between projections in cm"))[0];
    scan.path = feed_mm == 0 ? ScanPath::circle : ScanPath::helix;
    if (feed_mm != 0) scan.feed_mm = feed_mm;
    // MC-GPU's seconds are for each projection.
    project_.run.seconds *=
        static_cast<double>((scan.last_view < 0 ? views : scan.last_view + 1) - scan.first_view);
  }

  // The angles are those of the source about the axis, from +x, and do not wrap after the first.
  void select_views(double first_deg, double step_deg) {
    const auto [low, high] = numbers<2>("scan.first_view", "the lowest and highest angle of interest");
    std::vector<std::int64_t> wanted;
    for (std::int64_t view = 0; view < project_.scan.views; ++view) {
      const double angle = std::fmod(first_deg, 360) + static_cast<double>(view) * step_deg;
      if (angle >= low - 1e-5 && angle <= high + 1e-5) wanted.push_back(view);
    }
    if (wanted.empty()) {
      throw lines_.error(fmt::format(
          "No projection lies between these angles; the first is at {:g} degrees. Widen the interval.",
          std::fmod(first_deg, 360)));
    }
    project_.scan.first_view = wanted.front();
    if (wanted.back() + 1 < project_.scan.views) project_.scan.last_view = wanted.back();
  }

  void read_dose() {
    section("SECTION DOSE DEPOSITION", "v.2012-12-12");
    Dose& dose = project_.dose;
    dose.by_material = yes_or_no("the dose by material");
    dose.grid = yes_or_no("the dose by voxel") ? DoseGridKind::volume : DoseGridKind::none;
    mark("dose.grid");
    if (dose.grid == DoseGridKind::none) return;
    requests_.dose_file = lines_.record("the dose's file name");
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto [first, last] = lines_.numbers<2>("the first and last voxel of the dose region");
      dose.first_voxel.at(axis) = lines_.whole(first, 1, 65535, "the first voxel") - 1;
      dose.last_voxel.at(axis) = lines_.whole(last, first, 1e9, "the last voxel") - 1;
      region_lines_.at(axis) = lines_.line_number();
    }
    study_.lines["dose.first_voxel"] = region_lines_[0];
  }

  void read_voxels() {
    section("SECTION VOXELIZED GEOMETRY FILE", "v.2009-11-30");
    Body& body = project_.bodies.emplace_back();
    body.name = "Phantom";
    body.shape = BodyShape::voxels;
    body.file = input_file(lines_.record("the voxels' file name"));
    mark("bodies[0]");
    const VoxelHeader header = read_voxel_header(body.file);
    body.center_mm = to_array(header.size.as<double>() * header.spacing_mm / 2);
    for (int axis = 0; axis < 3; ++axis) {
      std::int64_t& last = project_.dose.last_voxel.at(axis);
      if (last < header.size[axis]) continue;
      last = header.size[axis] - 1;
      warn(region_lines_.at(axis),
           fmt::format("The dose region ends at the phantom's last voxel, {}, as in MC-GPU.", last + 1));
    }
  }

  void read_materials() {
    lines_.skip_to("SECTION MATERIAL");
    mark("bodies[0].materials");
    while (const auto record = lines_.next_record()) {
      mark(fmt::format("materials[{}]", project_.materials.size()));
      Material& material = project_.materials.emplace_back();
      material.mcgpu_file = input_file(*record);
      const std::string name = material.mcgpu_file.filename().string();
      material.name = fmt::format("{} {}", project_.materials.size(),
                                  name.substr(0, std::min(name.find("__"), name.find(".mcgpu"))));
      project_.bodies[0].materials.push_back(material.name);
    }
  }

  LineReader lines_;
  fs::path working_folder_;
  Study study_;
  Project project_;
  DeckRequests requests_;
  std::array<std::size_t, 3> region_lines_{};
};

}  // namespace

Study parse_deck(std::string_view text, const fs::path& file, const fs::path& working_folder) {
  if (lower_case(text).find("[section") == std::string::npos) {
    throw InputError::in_file(
        file, 0,
        "This is neither a project, whose name ends in .toml, nor an MC-GPU deck. Name one of those.");
  }
  return DeckParser(text, file, working_folder).parse();
}

}  // namespace skiagram::mcgpu
