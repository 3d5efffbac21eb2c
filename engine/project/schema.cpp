#include "engine/project/schema.hpp"

#include <fmt/format.h>

#include "engine/core/errors.hpp"
#include "engine/project/section_builder.hpp"

namespace skiagram {
namespace {

constexpr Range kPosition{-1e5, 1e5};
constexpr Range kLength{1e-4, 1e5};
constexpr Range kEnergy{1, 800};
constexpr Range kDensity{0, 30};
constexpr Range kTurn{-360, 360};
constexpr double kMostViews = 1e6;
constexpr double kLongestSide = 65535;

Section describe_top(Project& p) {
  SectionBuilder s("", "The study as a whole.");
  s.add("title", p.title, "A name for the study.");
  s.material("surroundings", p.surroundings,
             "What fills the space between the source, the bodies and the detector.");
  return s.finish();
}

Section describe(Source& m) {
  SectionBuilder s("source", "An X-ray source behind a rectangular collimator.");
  s.add("position_mm", m.position_mm, kPosition, "Where the focal spot is in the first view.");
  s.add("direction", m.direction, kPosition, "The central ray in the first view, as a vector of any length.");
  s.add("focal_spot_mm", m.focal_spot_mm, {0, 100},
        "Width and height of the evenly bright focal spot. Zeros give a point.");
  s.choice("field", m.field, {"detector", "size", "angles"},
           "How the beam is collimated: to the detector's edges, to a size, or to two angles.");
  s.add("field_mm", m.field_mm, {0, 1e5},
        "Width and height of the field at the detector. Zeros give a pencil beam.")
      .when(m.field == FieldKind::size, R"(field is "size")");
  s.add("field_deg", m.field_deg, {0, 360}, "Full opening angles: across, then in height (at most 180).")
      .when(m.field == FieldKind::angles, R"(field is "angles")");
  s.choice("spectrum", m.spectrum, {"line", "table", "file"}, "One energy, a table given here, or a file.");
  s.add("energy_kev", m.energy_kev, kEnergy, "The energy of every photon.")
      .when(m.spectrum == SpectrumKind::line, R"(spectrum is "line")");
  s.add("energies_kev", m.energies_kev, kEnergy,
        "Ascending energies: lines, if there are as many as weights, or the edges of bins, if there is one "
        "more.")
      .when(m.spectrum == SpectrumKind::table, R"(spectrum is "table")");
  s.add("weights", m.weights, {0, 1e30}, "The relative number of photons in each line or bin.")
      .when(m.spectrum == SpectrumKind::table, R"(spectrum is "table")");
  s.add("file", m.file, "A spectrum in MC-GPU's .spc format.")
      .when(m.spectrum == SpectrumKind::file, R"(spectrum is "file")");
  return s.finish();
}

Section describe(Panel& m) {
  SectionBuilder s("detector", "An ideal flat panel, square to the central ray and centred on it.");
  s.add("distance_mm", m.distance_mm, kLength, "From the source to the detector.");
  s.add("size_mm", m.size_mm, kLength, "Width and height.");
  s.add("pixels", m.pixels, {1, kLongestSide}, "Columns and rows.");
  s.choice("image_mode", m.image_mode, {"exposure", "expected"},
           "\"exposure\" counts single photons, with their quantum noise. \"expected\" gives the mean signal "
           "much sooner.");
  s.add("scatter_bins", m.scatter_bins, {1, 512},
        "Scatter is scored in this many bins along the longer side, and interpolated. Raise it when scatter "
        "has sharp features.")
      .when(m.image_mode == ImageMode::expected, R"(image_mode is "expected")");
  s.add("tally_spectrum", m.tally_spectrum, "Tally the spectrum of the photons that reach the detector.");
  s.add("virtual", m.is_virtual,
        "As in MC-GPU, stop no photons, and count each one that has left the scene where its line meets the "
        "panel.");
  return s.finish();
}

Section describe(Scan& m) {
  SectionBuilder s("scan", "How the source and the detector move together round an axis parallel to z.");
  const bool moves = m.path != ScanPath::single;
  constexpr std::string_view kMoves = R"(path is "circle" or "helix")";
  s.choice("path", m.path, {"single", "circle", "helix"}, "One view, or many.");
  s.add("views", m.views, {1, kMostViews}, "The number of views.").when(moves, kMoves);
  s.add("step_deg", m.step_deg, kTurn,
        "The turn from one view to the next, from +x towards +y. 0 spreads the views over one turn.")
      .automatic_at(0)
      .when(moves, kMoves);
  s.add("axis_mm", m.axis_mm, kPosition, "The x and y of the axis.").when(moves, kMoves);
  s.add("feed_mm", m.feed_mm, kPosition, "The rise along z from one view to the next.")
      .when(m.path == ScanPath::helix, R"(path is "helix")");
  s.add("first_view", m.first_view, {0, kMostViews}, "The first view to simulate, counted from 0.")
      .when(moves, kMoves);
  s.add("last_view", m.last_view, {-1, kMostViews}, "The last view to simulate; -1 is the scan's last.")
      .automatic_at(-1)
      .when(moves, kMoves);
  return s.finish();
}

Section describe(Dose& m) {
  SectionBuilder s("dose", "Which doses to tally. They add up over all views.");
  const bool on_volume = m.grid == DoseGridKind::volume;
  constexpr std::string_view kOnVolume = R"(grid is "volume")";
  s.add("by_material", m.by_material, "Tally the dose to each material and each body.");
  s.add("energy_balance", m.energy_balance,
        "Also tally the energy emitted and the energy that escapes without being detected.")
      .when(m.by_material, "by_material is true");
  s.choice("grid", m.grid, {"none", "regular", "volume"},
           "Dose by voxel: none, on cubes that cover all bodies, or on the voxels of one body.");
  s.add("spacing_mm", m.spacing_mm, {0, 1e5},
        "The side of the cubes. 0 takes a round size that gives at most 128 a side.")
      .when(m.grid == DoseGridKind::regular, R"(grid is "regular")");
  s.add("volume", m.volume, "The name of the body; empty takes the first one made of voxels.")
      .when(on_volume, kOnVolume);
  s.add("first_voxel", m.first_voxel, {0, kLongestSide},
        "The first voxel to tally along each axis, counted from 0.")
      .when(on_volume, kOnVolume);
  s.add("last_voxel", m.last_voxel, {-1, kLongestSide}, "The last voxel to tally; -1 is the body's last.")
      .when(on_volume, kOnVolume);
  return s.finish();
}

Section describe(RunSettings& m) {
  SectionBuilder s(
      "run",
      "A run stops at the first limit that it reaches, or at 1e7 histories if none is set. In a scan, "
      "the first view settles the number of histories for all.");
  s.add("histories", m.histories, {0, 1e18}, "Source photons for each view; 0 sets no limit.");
  s.add("seconds", m.seconds, {0, 1e9}, "Transport time for all views together; 0 sets no limit.");
  s.add("error_percent", m.error_percent, {0, 100},
        "The relative standard error to stop at; 0 sets no limit.");
  s.choice(
      "error_of", m.error_of, {"image", "dose"},
      "The error that is shown and stopped at: the mean over the pixels inside the field, or over the dose "
      "voxels weighted by their energy.");
  s.add("seed", m.seed, {0, 0x1p63}, "Runs with different seeds are independent.");
  return s.finish();
}

Section numbered(Section section, int index) {
  section.index = index;
  return section;
}

template <class Item>
Section listed_section(std::vector<Item>& items, std::string_view table, std::string_view path) {
  Names paths;
  for (std::size_t i = 0; i < items.size(); ++i) {
    paths.push_back(fmt::format("{}.{}", table, items[i].name));
    if (path == paths.back() || path == fmt::format("{}[{}]", table, i))
      return describe(items[i], static_cast<int>(i));
  }
  throw InputError::at_key(
      std::string(path),
      fmt::format("The project has no such entry.{0} Write {1}.NAME or {1}[INDEX], counting from 0.",
                  suggestion(path, paths), table));
}

}  // namespace

VoxelFormat Body::voxel_format() const {
  const std::string lower = lower_case(file.filename().string());
  if (volume || lower.ends_with(".voxels")) return VoxelFormat::painted;
  return lower.ends_with(".raw") || lower.ends_with(".raw.gz") ? VoxelFormat::raw : VoxelFormat::mcgpu;
}

Section describe(Material& material, int index) {
  Material& m = material;
  SectionBuilder s("materials",
                   "A material of your own. Give one of formula, nist, mass_fractions and mcgpu_file.");
  s.add("name", m.name, "The name that bodies use. It hides a built-in material of the same name.");
  s.add("formula", m.formula, "A chemical formula, such as Ca5(PO4)3OH.");
  s.add("nist", m.nist, "The name of one of NIST's compounds, such as \"Bone, Cortical (ICRP)\".");
  s.add("mass_fractions", m.mass_fractions, {0, 100},
        "Elements, formulas or other materials, by mass. They sum to 1 or to 100.");
  s.add("mcgpu_file", m.mcgpu_file, "A table in MC-GPU's .mcgpu format, used with its own physics.");
  s.add("density_g_cm3", m.density_g_cm3, kDensity,
        "0 takes the density of the element, the NIST compound or the file, or for a mixture that of its "
        "parts side by side.")
      .automatic_at(0);
  s.add("contrast_mg_ml", m.contrast_mg_ml, {0, 1000}, "Dissolved agent, which adds its mass and no volume.")
      .when(m.mcgpu_file.empty(), "there is no mcgpu_file");
  s.material("contrast_agent", m.contrast_agent, "What is dissolved, such as I or Gd.")
      .when(m.mcgpu_file.empty(), "there is no mcgpu_file");
  return numbered(s.finish(), index);
}

Section describe(Body& body, int index) {
  Body& m = body;
  SectionBuilder s("bodies",
                   "A solid, a voxel volume or a built-in phantom. Later bodies override earlier ones.");
  const bool voxels = m.shape == BodyShape::voxels;
  const bool raw = voxels && m.voxel_format() == VoxelFormat::raw;
  const bool phantom = m.shape == BodyShape::phantom;
  constexpr std::string_view kSolid = "the body is a solid";
  constexpr std::string_view kVoxels = R"(shape is "voxels")";
  constexpr std::string_view kRaw = "file ends in .raw or .raw.gz";
  using enum PhantomKind;
  const auto is = [&](auto... kinds) { return phantom && ((m.phantom == kinds) || ...); };
  s.add("name", m.name, "The body's name in results.");
  s.add("hidden", m.hidden, "Leave the body out of the simulation.");
  s.choice("shape", m.shape, {"box", "sphere", "ellipsoid", "cylinder", "voxels", "phantom"},
           "What kind of body it is.");
  s.choice("phantom", m.phantom,
           {"chest", "head", "breast", "slab", "step_wedge", "ctdi_head", "ctdi_body", "contrast_inserts",
            "line_pairs", "shepp_logan"},
           "Which built-in phantom.")
      .when(phantom, R"(shape is "phantom")");
  s.add("center_mm", m.center_mm, kPosition, "Where the body's centre is.");
  s.add("rotation_deg", m.rotation_deg, kTurn,
        "Turns about the centre: round the fixed x axis, then y, then z.");
  s.add("size_mm", m.size_mm, kLength,
        "Full extent along the body's own x, y and z. A cylinder's axis is its z.")
      .when(m.is_solid() && m.shape != BodyShape::sphere, R"(shape is "box", "ellipsoid" or "cylinder")");
  s.add("diameter_mm", m.diameter_mm, kLength, "The sphere's diameter.")
      .when(m.shape == BodyShape::sphere, R"(shape is "sphere")");
  s.add("scale", m.scale, {0.01, 100}, "Multiplies all of the phantom's lengths.")
      .when(is(chest, head, shepp_logan), "phantom is chest, head or shepp_logan");
  constexpr std::string_view kSized = "phantom is breast, slab, step_wedge or contrast_inserts";
  const bool sized = is(breast, slab, step_wedge, contrast_inserts);
  s.add("width_mm", m.width_mm, {1, 1e4}, "The phantom's width or diameter.").when(sized, kSized);
  s.add("thickness_mm", m.thickness_mm, {0.001, 1e4}, "Its thickness; for a wedge, that of the last step.")
      .when(sized, kSized);
  s.add("length_mm", m.length_mm, {1, 1e4}, "The cylinder's length.")
      .when(is(ctdi_head, ctdi_body), "phantom is ctdi_head or ctdi_body");
  s.add("steps", m.steps, {1, 20}, "The number of steps, or of groups of bars.")
      .when(is(step_wedge, line_pairs), "phantom is step_wedge or line_pairs");
  s.add("finest_per_mm", m.finest_per_mm, {0.1, 50},
        "Line pairs in the finest group; each other is coarser by the root of two.")
      .when(is(line_pairs), "phantom is line_pairs");
  s.add("glandular_percent", m.glandular_percent, {0, 100}, "The glandular share of the tissue, by mass.")
      .when(is(breast), "phantom is breast");
  s.material("material", m.material, "One of the project's materials, a built-in or NIST name, or a formula.")
      .when(m.is_solid() || is(slab, step_wedge, contrast_inserts),
            "the body is a solid, slab, step_wedge or contrast_inserts");
  s.add("density_g_cm3", m.density_g_cm3, kDensity, "0 takes the material's density.")
      .automatic_at(0)
      .when(m.is_solid(), kSolid);
  s.add("file", m.file,
        "Labels of one byte, x fastest (.raw or .raw.gz), painted voxels (.voxels), or MC-GPU's (any other "
        "ending).")
      .when(voxels && !m.volume, kVoxels);
  s.add("voxels", m.voxels, {1, kLongestSide}, "The number of voxels along x, y and z.").when(raw, kRaw);
  s.add("spacing_mm", m.spacing_mm, kLength, "The size of one voxel.").when(raw, kRaw);
  s.materials("materials", m.materials,
              "The material of each label in turn, from label 0, or from 1 in MC-GPU's files.")
      .when(voxels, kVoxels);
  return numbered(s.finish(), index);
}

std::vector<Section> single_sections(Project& project) {
  return {describe_top(project),  describe(project.source), describe(project.detector),
          describe(project.scan), describe(project.dose),   describe(project.run)};
}

std::vector<Section> sections(Project& project) {
  std::vector<Section> all = single_sections(project);
  for (int i = 0; Material& material : project.materials) all.push_back(describe(material, i++));
  for (int i = 0; Body& body : project.bodies) all.push_back(describe(body, i++));
  return all;
}

Section section_at(Project& project, std::string_view path) {
  if (path.starts_with("bodies")) return listed_section(project.bodies, "bodies", path);
  if (path.starts_with("materials")) return listed_section(project.materials, "materials", path);
  Names tables{"bodies", "materials"};
  for (Section& section : single_sections(project)) {
    if (section.table == path) return std::move(section);
    if (!section.table.empty()) tables.emplace_back(section.table);
  }
  throw InputError::at_key(std::string(path), "There is no such table." + suggestion(path, tables) +
                                                  " docs/project-file.md lists them.");
}

}  // namespace skiagram
