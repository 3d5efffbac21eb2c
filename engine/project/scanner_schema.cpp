#include "engine/project/scanner_schema.hpp"

#include "engine/project/section_builder.hpp"
#include "engine/project/standard_qualities.hpp"

namespace skiagram {
namespace {

using Text = std::string_view;

constexpr Range kEnergy{1, 800};
constexpr Range kVoltage{1, 800};  // wider than the tube model's, which has its own message
constexpr Range kThickness{0, 1e4};
constexpr Range kFreePath{1e-6, 1e12};
constexpr Range kAmount{1e-12, 1e9};

void add_field(SectionBuilder& s, Source& m) {
  using enum FieldKind;
  s.choice(
      "field", m.field, {"detector", "size", "angles", "round", "pencil"},
      "How the beam is collimated: to the detector's edges in every view, to a rectangle, to two angles, to "
      "a circle, or to a line.");
  s.add("field_mm", m.field_mm, {0, 1e5}, "Width and height of the field at the detector's distance.")
      .when(m.field == size, R"(field is "size")");
  s.add("field_deg", m.field_deg, {0, 360}, "Full opening angles: across, then in height (at most 180).")
      .when(m.field == angles, R"(field is "angles")");
  s.add("field_diameter_mm", m.field_diameter_mm, kLength, "The field's diameter at the detector's distance.")
      .when(m.field == round, R"(field is "round")");
  s.add("field_offset_mm", m.field_offset_mm, kPosition,
        "From the central ray to the field's centre, across and up, at the detector's distance.")
      .when(m.field != detector && m.field != angles, R"(field is "size", "round" or "pencil")");
}

void add_spectrum(SectionBuilder& s, Source& m) {
  using enum SpectrumKind;
  constexpr Text kTube = R"(spectrum is "tube")";
  constexpr Text kAnode = R"(spectrum is "tube" or "quality")";
  constexpr Text kTable = R"(spectrum is "table")";
  Names qualities;
  for (const StandardQuality& standard : kStandardQualities) qualities.emplace_back(standard.name);
  s.choice("spectrum", m.spectrum, {"line", "tube", "quality", "table", "file"},
           "One energy, the tube model, a standard radiation quality, a table given here, or a file.");
  s.add("energy_kev", m.energy_kev, kEnergy, "The energy of every photon.")
      .when(m.spectrum == line, R"(spectrum is "line")");
  s.choice("anode", m.anode, {"W", "Mo", "Rh"}, "The anode's element.").when(m.spectrum == tube, kTube);
  s.add("kv", m.kv, kVoltage, "The tube's voltage: 20 to 300 for W, and 20 to 50 for Mo and Rh.")
      .when(m.spectrum == tube, kTube);
  s.choice("quality", m.quality, qualities, "A radiation quality of IEC 61267, with its own filters.")
      .when(m.spectrum == quality, R"(spectrum is "quality")");
  s.add("anode_angle_deg", m.anode_angle_deg, {0, 35}, "Between the anode's face and the central ray.")
      .when(m.has_anode(), kAnode);
  s.choice(
       "anode_side", m.anode_side, {"none", "top", "bottom", "left", "right"},
       "The side of the image that the anode is on, which the heel effect dims. \"none\" leaves that out.")
      .when(m.has_anode(), kAnode);
  s.add("energies_kev", m.energies_kev, kEnergy,
        "Ascending energies: lines, if there are as many as weights, or the edges of bins, if there is one "
        "more.")
      .when(m.spectrum == table, kTable);
  s.add("weights", m.weights, {0, 1e30}, "The relative number of photons in each line or bin.")
      .when(m.spectrum == table, kTable);
  s.add("file", m.file, "A spectrum as CSV, as SpekPy exports it, or in MC-GPU's .spc format.")
      .when(m.spectrum == file, R"(spectrum is "file")");
  s.add("filters_mm", m.filters_mm, kThickness, "Flat filters of any material, the tube's own included.");
  s.add("hvl_mm_al", m.hvl_mm_al, {0, 100},
        "Aluminium is added or taken away until the half-value layer, 1 m along the central ray, is this. 0 "
        "changes nothing.")
      .automatic_at(0)
      .when(m.spectrum != line && m.spectrum != quality, R"(spectrum is "tube", "table" or "file")");
  s.add("output_ugy_per_mas", m.output_ugy_per_mas, {0, 1e6},
        "The measured air kerma 1 m along the central ray. 0 takes the tube model's or the SpekPy file's.")
      .automatic_at(0);
}

void add_path(SectionBuilder& s, Scan& m) {
  using enum ScanPath;
  constexpr Text kTurns = R"(path is "circle", "helix" or "step_and_shoot")";
  constexpr Text kRegular = R"(path is "circle", "helix", "step_and_shoot" or "tomosynthesis")";
  constexpr Text kSweeps = R"(path is "tomosynthesis")";
  constexpr Text kSteps = R"(path is "step_and_shoot")";
  constexpr Text kCArm = R"(path is "c_arm")";
  constexpr Text kHasAxis = R"(path is not "c_arm" or "poses")";
  const bool has_axis = m.path != c_arm && m.path != poses;
  s.choice("path", m.path, {"single", "circle", "helix", "step_and_shoot", "tomosynthesis", "c_arm", "poses"},
           "One view, or many.");
  s.add("views", m.views, {1, kMostViews}, "The number of views; in step_and_shoot, at each station.")
      .when(m.is_regular(), kRegular);
  s.add("step_deg", m.step_deg, kTurn,
        "The right-handed turn from one view to the next. 0 spreads the views over one turn.")
      .automatic_at(0)
      .when(m.turns(), kTurns);
  s.add("start_deg", m.start_deg, kTurn, "The turn from the source's own pose to the first view.")
      .when(m.turns(), kTurns);
  s.add("span_deg", m.span_deg, {-170, 170},
        "From the first view to the last, centred on the source's own pose.")
      .when(m.path == tomosynthesis, kSweeps);
  s.choice("sweep", m.sweep, {"arc", "line"},
           "The source's path. It keeps pointing the same way to the isocentre.")
      .when(m.path == tomosynthesis, kSweeps);
  s.add("isocenter_mm", m.isocenter_mm, kPosition, "The point that the scanner turns about.");
  s.add("axis", m.axis, kPosition, "The direction of the axis, as a vector of any length.")
      .when(has_axis, kHasAxis);
  s.add("feed_mm", m.feed_mm, kPosition, "The advance along the axis from one view to the next.")
      .when(m.path == helix, R"(path is "helix")");
  s.add("stations", m.stations, {1, kMostViews}, "The number of table positions.")
      .when(m.path == step_and_shoot, kSteps);
  s.add("station_mm", m.station_mm, kPosition, "The advance along the axis from one to the next.")
      .when(m.path == step_and_shoot, kSteps);
  s.add("detector_moves", m.detector_moves, "Whether the detector follows the source or stays where it is.")
      .when(m.is_regular(), kRegular);
  s.add("blur_deg", m.blur_deg, {0, 360},
        "The turn during each view's exposure. With 360, one view is a whole rotation.")
      .when(has_axis, kHasAxis);
  s.add("blur_moves_detector", m.blur_moves_detector, "Whether the detector turns during the exposure too.")
      .when(has_axis && m.detector_moves, "the scan has an axis and detector_moves is true");
  s.add("primary_deg", m.primary_deg, kTurn,
        "For each view, the turn about z. From a beam along -y, as in DICOM, LAO is positive.")
      .when(m.path == c_arm, kCArm);
  s.add("secondary_deg", m.secondary_deg, {-90, 90},
        "For each view or for all, the tilt. From a beam along -y, cranial is positive.")
      .when(m.path == c_arm, kCArm);
  s.add("poses_file", m.poses_file,
        "A CSV table with a view or a fluoroscopy event on each row; see docs/scanners.md.")
      .when(m.path == poses, R"(path is "poses")");
  s.add("still_view_share", m.still_view_share, {0, 1000},
        "Adds a view 0 at the source's own pose, without blur, with this multiple of all the others' mAs. 0 "
        "adds none.")
      .when(m.is_regular(), kRegular);
}

}  // namespace

Section describe(Source& m) {
  SectionBuilder s("source", "An X-ray source behind its filters and collimator.");
  add_spectrum(s, m);
  s.add("position_mm", m.position_mm, kPosition, "Where the focal spot is before the scan moves it.");
  s.add("direction", m.direction, kPosition, "The central ray, as a vector of any length.");
  s.add("roll_deg", m.roll_deg, kTurn,
        "Turns the tube and the detector right-handedly about the central ray. At 0 the image's rows are "
        "level, "
        "or along x for a vertical beam.");
  add_field(s, m);
  s.add("focal_spot_mm", m.focal_spot_mm, {0, 100},
        "Width and height of the focal spot. Zeros give a point.");
  s.choice("spot_profile", m.spot_profile, {"even", "gaussian", "mcgpu"},
           "Evenly bright; Gaussian, with those full widths at half maximum; or MC-GPU 1.5b's ball.");
  return s.finish();
}

Section describe(Bowtie& m) {
  using enum BowtieKind;
  SectionBuilder s("bowtie", "A filter whose thickness changes across the fan.");
  constexpr Text kCylinder = R"(kind is "cylinder")";
  s.choice(
      "kind", m.kind, {"none", "cylinder", "thickness", "measured", "file"},
      "Shaped to even out a water cylinder at the isocentre, given by its thickness, fitted to a measured "
      "kerma profile, or either table from a file.");
  s.material("material", m.material, "What it is made of.").when(m.kind != none, "there is a bowtie");
  s.add("center_mm", m.center_mm, kThickness,
        "Its thickness on the central ray, unless its file lists thicknesses.")
      .when(m.kind != none && m.kind != thickness, R"(kind is "cylinder", "measured" or "file")");
  s.add("edge_mm", m.edge_mm, kThickness, "Its greatest thickness.").when(m.kind == cylinder, kCylinder);
  s.add("flattens_mm", m.flattens_mm, kLength, "The water cylinder's diameter.")
      .when(m.kind == cylinder, kCylinder);
  s.add("angles_deg", m.angles_deg, {-90, 90},
        "Ascending fan angles. If none is negative, the bowtie is symmetric.")
      .when(m.kind == thickness || m.kind == measured, R"(kind is "thickness" or "measured")");
  s.add("thickness_mm", m.thickness_mm, kThickness, "The path through it at each angle.")
      .when(m.kind == thickness, R"(kind is "thickness")");
  s.add("relative_kerma", m.relative_kerma, kAmount,
        "Air kerma at each angle, at one distance from the source, in any unit.")
      .when(m.kind == measured, R"(kind is "measured")");
  s.add("file", m.file, "A CSV table with the columns angle_deg, and thickness_mm or kerma.")
      .when(m.kind == file, R"(kind is "file")");
  return s.finish();
}

Section describe(ScatterGrid& m) {
  SectionBuilder s(
      "grid", "An anti-scatter grid on the detector. It moves during the exposure, and so casts no lines.");
  const bool present = m.kind != GridKind::none;
  const bool focused = m.kind == GridKind::focused;
  constexpr Text kPresent = "there is a grid";
  constexpr Text kFocused = R"(kind is "focused")";
  s.choice("kind", m.kind, {"none", "focused", "mcgpu"},
           "Of real materials, or MC-GPU 1.5b's, which is the same at every energy.");
  s.add("ratio", m.ratio, {0.1, 100}, "The strips' height over the gap between them.")
      .when(present, kPresent);
  s.add("strips_per_cm", m.strips_per_cm, {0.1, 1000}, "How closely they are spaced.")
      .when(present, kPresent);
  s.add("strip_mm", m.strip_mm, {1e-4, 10}, "The thickness of one strip.").when(present, kPresent);
  s.choice("strips", m.strips, {"vertical", "horizontal", "crossed"},
           "How they run in the image. \"crossed\" is two such grids, one on the other.")
      .when(present, kPresent);
  s.add("focus_mm", m.focus_mm, {0, 1e9}, "The distance that they converge at; 0 takes the detector's.")
      .automatic_at(0)
      .when(present, kPresent);
  s.material("strip_material", m.strip_material, "What the strips are made of.").when(focused, kFocused);
  s.material("interspace", m.interspace, "What fills the gaps.").when(focused, kFocused);
  s.add("free_paths_mm", m.free_paths_mm, kFreePath, "The mean free paths in the strips and in the gaps.")
      .when(m.kind == GridKind::mcgpu, R"(kind is "mcgpu")");
  s.add("still_view_only", m.still_view_only, "The grid is drawn out of the beam for a scan's moving views.")
      .when(present, kPresent);
  return s.finish();
}

Section describe(Panel& m) {
  SectionBuilder s("detector", "The panel's shape, place and pixels.");
  s.add("distance_mm", m.distance_mm, kLength, "From the source to the detector, along the central ray.");
  s.add("size_mm", m.size_mm, kLength, "Width and height. A curved panel's width is its arc.");
  s.add("pixels", m.pixels, {1, kLongestSide}, "Columns and rows.");
  s.add("offset_mm", m.offset_mm, kPosition,
        "From the central ray to the panel's centre, along its rows and up its columns.");
  s.add("tilt_deg", m.tilt_deg, {-180, 180},
        "Turns about the point on the central ray: round the beam's across axis, then the ray, then its up "
        "axis.");
  s.add("mirror", m.mirror,
        "Number the columns as seen from behind, as a PA radiograph is read. Offsets stay as seen from the "
        "source.");
  s.add("curved", m.curved, "Bend the rows into an arc, as in CT.");
  s.add("radius_mm", m.radius_mm, {0, 1e6}, "The arc's radius; 0 centres it on the source.")
      .automatic_at(0)
      .when(m.curved, "curved is true");
  s.choice("image_mode", m.image_mode, {"exposure", "expected"},
           "\"exposure\" counts single photons, with their quantum noise. \"expected\" gives the mean signal "
           "much sooner.");
  s.add("scatter_bins", m.scatter_bins, {1, 512},
        "Scatter is scored in this many bins along the longer side, and interpolated. Raise it when scatter "
        "has sharp features.")
      .when(m.image_mode == ImageMode::expected, R"(image_mode is "expected")");
  s.choice(
      "correction", m.correction, {"none", "flat_field", "log"},
      "Adds an air scan, and the signal over it or the negative logarithm of that. The raw signal is kept.");
  s.add("tally_spectrum", m.tally_spectrum, "Tally the spectrum of the photons that reach the detector.");
  s.add("virtual", m.is_virtual,
        "As in MC-GPU, stop no photons, and count each one that has left the scene where its line meets the "
        "panel.");
  return s.finish();
}

Section describe(Sensor& m) {
  SectionBuilder s("sensor", "The layer of the detector that turns photons into signal.");
  const bool counts = m.kind == SensorKind::counting;
  const bool mcgpu = m.kind == SensorKind::mcgpu;
  constexpr Text kMaterial = R"(kind is "integrating" or "counting")";
  constexpr Text kGain = R"(kind is "integrating" or "mcgpu")";
  constexpr Text kCounts = R"(kind is "counting")";
  constexpr Text kMcgpu = R"(kind is "mcgpu")";
  s.choice("kind", m.kind, {"ideal", "integrating", "counting", "mcgpu"},
           "\"ideal\" takes all energy. \"integrating\" adds up what a scintillator or photoconductor "
           "absorbs, and "
           "\"counting\" counts its pulses. \"mcgpu\" is MC-GPU 1.5b's.");
  s.material("material", m.material, "Such as caesium iodide, GOS, selenium, cadmium telluride or silicon.")
      .when(m.has_material(), kMaterial);
  s.add("density_g_cm3", m.density_g_cm3, {0, 30}, "As packed; 0 takes the material's.")
      .automatic_at(0)
      .when(m.has_material(), kMaterial);
  s.add("thickness_mm", m.thickness_mm, {1e-4, 1000}, "The layer's thickness.")
      .when(m.kind != SensorKind::ideal, R"(kind is not "ideal")");
  s.material("cover", m.cover, "What lies over it.").when(m.has_material(), kMaterial);
  s.add("cover_mm", m.cover_mm, kThickness, "The cover's thickness.").when(m.has_material(), kMaterial);
  s.add("blur_mm", m.blur_mm, {0, 100},
        "The full width at half maximum of the Gaussian that the light or charge spreads into.")
      .when(m.has_material(), kMaterial);
  s.add("swank", m.swank, {0.5, 1},
        "The Swank factor of the gain alone. Escaping photons lower the detector's own further.")
      .when(m.has_gain(), kGain);
  s.add("gain_per_kev", m.gain_per_kev, {0, 1e6},
        "Electrons for each keV absorbed; 0 leaves the signal in keV.")
      .when(m.has_gain(), kGain);
  s.add("noise_electrons", m.noise_electrons, {0, 1e9},
        "The standard deviation of a pixel's electronic noise.")
      .when(m.has_gain(), kGain);
  s.add("thresholds_kev", m.thresholds_kev, kEnergy,
        "Up to 8, ascending. Each starts an energy bin, which ends at the next.")
      .when(counts, kCounts);
  s.add("resolution_kev", m.resolution_kev, {0, 100}, "The full width at half maximum of a pulse's height.")
      .when(counts, kCounts);
  s.add("cover_transmission", m.cover_transmission, {0, 1}, "The share of photons that pass the cover.")
      .when(mcgpu, kMcgpu);
  s.add("free_paths_mm", m.free_paths_mm, kFreePath,
        "The mean free paths of arriving photons and of the K line.")
      .when(mcgpu, kMcgpu);
  s.add("k_edge_and_line_kev", m.k_edge_and_line_kev, {0, 1e9}, "The energies of the K edge and the K line.")
      .when(mcgpu, kMcgpu);
  s.add("k_yield", m.k_yield, {0, 1}, "The chance of the K line above the edge.").when(mcgpu, kMcgpu);
  return s.finish();
}

Section describe(Scan& m) {
  using enum Modulation;
  SectionBuilder s(
      "scan",
      "How the source and the detector move from the pose under [source], and how the tube is driven.");
  const bool moves = m.path != ScanPath::single;
  constexpr Text kMoves = R"(path is not "single")";
  add_path(s, m);
  s.choice("modulation", m.modulation, {"none", "view", "angle", "position", "file"},
           "What the tube current follows: the view's number, its turn, its place along the axis, or a file.")
      .when(moves, kMoves);
  s.add("current_at", m.current_at, kPosition, "Ascending angles in degrees, or positions in mm.")
      .when(moves && (m.modulation == angle || m.modulation == position),
            R"(modulation is "angle" or "position")");
  s.add("current", m.current, kAmount,
        "The tube current there, in any unit. A list by view starts again when it runs out.")
      .when(moves && m.modulation != none && m.modulation != file,
            R"(modulation is "view", "angle" or "position")");
  s.add("current_file", m.current_file,
        "A CSV table with the columns view, angle_deg or position_mm, and current.")
      .when(moves && m.modulation == file, R"(modulation is "file")");
  s.add("kv", m.kv, kVoltage,
        "The tube's voltage in each view in turn, such as [80, 140] for dual energy. Empty keeps the "
        "source's.")
      .when(moves, kMoves);
  s.add("first_view", m.first_view, {0, kMostViews}, "The first view to simulate, counted from 0.")
      .when(moves, kMoves);
  s.add("last_view", m.last_view, {-1, kMostViews}, "The last view to simulate; -1 is the scan's last.")
      .automatic_at(-1)
      .when(moves, kMoves);
  return s.finish();
}

Section describe(Exposure& m) {
  using enum ExposureScale;
  SectionBuilder s(
      "exposure",
      "What results are scaled to, for all of a scan's views together. A change needs no new run.");
  constexpr Text kScaled = R"(scale is not "photon")";

  s.choice("scale", m.scale, {"photon", "mas", "air_kerma", "kap", "ctdi_vol", "events"},
           "One source photon, the tube's charge, the air kerma at a point, the kerma-area product, CTDIvol, "
           "or the air kerma of each event in scan.poses_file.");
  s.add("mas", m.mas, kAmount, "Tube current times time.").when(m.scale == mas, R"(scale is "mas")");
  s.add("air_kerma_mgy", m.air_kerma_mgy, kAmount, "At the kerma point, with no bodies there.")
      .when(m.scale == air_kerma, R"(scale is "air_kerma")");
  s.add("kap_gy_cm2", m.kap_gy_cm2, kAmount, "Air kerma times area, at the collimator.")
      .when(m.scale == kap, R"(scale is "kap")");
  s.add("ctdi_vol_mgy", m.ctdi_vol_mgy, kAmount, "As the scanner reports it.")
      .when(m.scale == ctdi_vol, R"(scale is "ctdi_vol")");
  s.add("kerma_point_mm", m.kerma_point_mm, kPosition,
        "Where air kerma is stated. In a scan the point moves with the tube.")
      .when(m.scale != photon && m.scale != events, R"(scale is not "photon" or "events")");
  constexpr Text kHasCtdi = R"(scale is "ctdi_vol", or ctdi is true)";
  const bool has_ctdi = m.wants_ctdi();
  s.add("ctdi", m.ctdi, "Also compute the CT dose indices of this exposure, which takes a second or so.")
      .when(m.scale != photon && m.scale < ctdi_vol, R"(scale is "mas", "air_kerma" or "kap")");
  s.choice(
       "ctdi_phantom", m.ctdi_phantom, {"body", "head", "child_body"},
       "The 320 mm phantom, or the 160 mm one for a head or for a child's trunk, which differ in their SSDE.")
      .when(has_ctdi, kHasCtdi);
  s.add("collimation_mm", m.collimation_mm, {0, 1e4},
        "The nominal width of the beam at the isocentre; 0 takes the field's. CTDI100 is divided by at most "
        "100 mm.")
      .automatic_at(0)
      .when(has_ctdi, kHasCtdi);
  s.add("noise", m.noise,
        "Add electronic noise to the signal and, to an \"expected\" image, the quantum noise of this "
        "exposure.")
      .when(m.scale != photon, kScaled);
  return s.finish();
}

}  // namespace skiagram
