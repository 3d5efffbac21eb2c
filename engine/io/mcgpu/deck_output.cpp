#include "engine/io/mcgpu/deck_output.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <future>

#include "engine/core/version.hpp"
#include "engine/io/staged_files.hpp"

namespace skiagram::mcgpu {
namespace fs = std::filesystem;
namespace {

constexpr double kEvPerCm2 = units::kEvPerKev * units::kMmPerCm * units::kMmPerCm;  // in one keV/mm2
constexpr double kEvPerGramPerMgy = units::kEvPerKev / units::kMgyPerKevPerGram;

fs::path with_suffix(const fs::path& file, std::string_view suffix) {
  return file.string() + std::string(suffix);
}

// MC-GPU divides dose by the histories of all projections, even those that it skips.
double simulated_share(const Scan& scan) {
  return scan.path == ScanPath::single ? 1 : view_range(scan).count() / static_cast<double>(scan.views);
}

// Headers have as many lines as MC-GPU's, since users' scripts skip them by count.
std::string padded_header(const std::string& lines, std::size_t count) {
  std::string header = fmt::format("#\n#  Skiagram {}, in the format of MC-GPU 1.3\n", kVersion);
  for (auto have = static_cast<std::size_t>(std::ranges::count(lines, '\n')) + 2; have < count; ++have)
    header += "#\n";
  return header + lines;
}

struct Projection {
  std::uint32_t number;
  ViewGeometry view;
  std::uint64_t histories;
  double seconds;
  double detected_share;
  std::array<std::vector<float>, 5> planes;  // total, primary, Compton, Rayleigh, multiple
};

std::string image_header(const Projection& p, const Scan& scan, double first_angle_deg) {
  const Vec3 source = p.view.source / units::kMmPerCm;
  const Vec3 forward = p.view.forward();
  const double width = length(p.view.column_step) / units::kMmPerCm;
  const double height = length(p.view.row_step) / units::kMmPerCm;
  const bool is_scan = scan.path != ScanPath::single;
  std::string lines =
      "#  Energy that reaches each pixel of an ideal detector.\n#  Pixel value units: eV/cm^2 per history "
      "(energy fluence).\n";
  if (is_scan) {
    lines += fmt::format("#  CT projection {} of {}: angle from X axis = {:f}\n", p.number + 1, scan.views,
                         first_angle_deg + p.number * scan.step_deg);
  }
  lines += fmt::format(
      "#  Focal spot position = ({:.8f},{:.8f},{:.8f}), cone beam direction = ({:.8f},{:.8f},{:.8f})\n"
      "#  Pixel size:  {:f} x {:f} = {:f} cm^2\n#  Number of pixels in X and Z:  {}  {}\n"
      "#  X runs fastest; a blank line follows each Z.\n#\n#  [NON-SCATTERED] [COMPTON] [RAYLEIGH] "
      "[MULTIPLE]\n#\n",
      source.x, source.y, source.z, forward.x, forward.y, forward.z, width, height, width * height,
      p.view.columns, p.view.rows);
  return padded_header(lines, is_scan ? 19 : 18);
}

std::string image_footer(const Projection& p) {
  const auto brightest = std::ranges::max_element(p.planes[0]);
  const auto pixel = brightest - p.planes[0].begin();
  return fmt::format(
      "#   *** Simulation REPORT: ***\n#       Fraction of energy detected (over the mean energy of the "
      "spectrum): {:.3f}%\n"
      "#       Maximum energy detected in pixel {}: (x,y)=({},{}) -> pixel value = {:f} eV/cm^2\n"
      "#       Simulated x rays:    {}\n#       Simulation time [s]: {:.2f}\n#       Speed [x-rays/sec]:  "
      "{:.2f}\n\n",
      100 * p.detected_share, pixel, pixel % p.view.columns, pixel / p.view.columns, *brightest, p.histories,
      p.seconds, static_cast<double>(p.histories) / p.seconds);
}

std::vector<std::string> image_rows(const Projection& p) {
  std::vector<std::string> rows(p.view.rows);
  tbb::parallel_for(std::size_t{0}, rows.size(), [&](std::size_t row) {
    fmt::memory_buffer text;
    for (std::size_t i = row * p.view.columns; i < (row + 1) * p.view.columns; ++i) {
      fmt::format_to(fmt::appender(text), FMT_COMPILE("{:.8f} {:.8f} {:.8f} {:.8f}\n"), p.planes[1][i],
                     p.planes[2][i], p.planes[3][i], p.planes[4][i]);
    }
    text.push_back('\n');
    rows[row] = fmt::to_string(text);
  });
  return rows;
}

// The slice at the source's height, or the middle one when the source is outside the region.
std::uint32_t reported_slice(const DoseGrid& grid, const Project& project) {
  const double slice = grid.to_world().inverse().point(to_vec3(project.source.position_mm)).z + 1e-5;
  return slice >= 0 && slice < grid.size.z ? static_cast<std::uint32_t>(slice) : (grid.size.z - 1) / 2;
}

std::string dose_text(const Project& project, const DoseGrid& grid, const Outcome& outcome) {
  const std::uint32_t slice = reported_slice(grid, project);
  const Frame frame = grid.to_world();
  const Index3 last = grid.first + grid.size;
  std::string text = padded_header(
      fmt::format(
          "#  Dose in one slice: z_coord = {} (z_coord in ROI = {}). The .raw files hold all slices.\n#\n"
          "#  Voxel size:  {:f} x {:f} x {:f} = {:f} cm^3\n#  Number of voxels in the region of interest "
          "(ROI) in X, Y and Z:\n"
          "#      {}  {}  {}\n#  Coordinates of the ROI inside the voxel volume = X[{},{}], Y[{},{}], "
          "Z[{},{}]\n#\n"
          "#  Voxel dose units: eV/g per history\n#  X runs fastest; a blank line follows each Y.\n#\n#\n#   "
          " [DOSE]   [2*standard_deviation]\n#\n",
          grid.first.z + slice, slice, length(frame.x) / units::kMmPerCm, length(frame.y) / units::kMmPerCm,
          length(frame.z) / units::kMmPerCm, grid.voxel_cm3(), grid.size.x, grid.size.y, grid.size.z,
          grid.first.x + 1, last.x, grid.first.y + 1, last.y, grid.first.z + 1, last.z),
      35);
  const double unit = kEvPerGramPerMgy * simulated_share(project.scan);
  const EstimateGrid& dose = outcome.dose_mgy;
  for_each_index({0, 0, slice}, {grid.size.x, grid.size.y, slice + 1}, [&](Index3 voxel) {
    const std::uint64_t i = flat_index(voxel, grid.size);
    fmt::format_to(std::back_inserter(text), "{:.6f} {:.6f}\n{}", dose.means[i] * unit,
                   2 * dose.errors[i] * unit, voxel.x + 1 == grid.size.x ? "\n" : "");
  });
  double absorbed_ev = 0;
  for (std::size_t i = 0; i < dose.means.size(); ++i)
    absorbed_ev += dose.means[i] * unit * outcome.voxel_masses_g[i];
  const Progress& progress = outcome.progress;
  return text + fmt::format(
                    "\n#   *** Dose REPORT: ***\n#       Total number of simulated x rays: {}\n#       "
                    "Simulated x rays per projection:  {}\n"
                    "#       Total simulation time [s]:  {:.2f}\n#       Total speed [x-rays/s]:  {:.2f}\n\n"
                    "#       Total energy absorbed inside the dose ROI: {:.5f} keV/hist\n\n",
                    progress.histories, progress.histories / progress.views, progress.transport_seconds,
                    progress.histories_per_second(), absorbed_ev / units::kEvPerKev);
}

class DeckWriter final : public ResultWriter {
 public:
  DeckWriter(const Scene& scene, DeckRequests names) : names_(std::move(names)), scan_(scene.project.scan) {
    const ViewGeometry view = view_geometry(scene.project, 0);
    first_angle_deg_ =
        std::fmod(std::atan2(view.forward().y, view.forward().x) / units::kRadiansPerDegree + 180, 360);
    constexpr std::uint64_t kBytesPerPixel = 5 * sizeof(float) + 44;
    const std::uint64_t voxels = scene.dose_grid ? element_count(scene.dose_grid->size) : 0;
    const std::uint64_t dose_bytes = voxels * 2 * sizeof(float);
    files_.reserve(names_.image_file,
                   view_range(scan_).count() * view.pixels() * kBytesPerPixel + dose_bytes);
    if (scene.dose_grid) files_.reserve(names_.dose_file, dose_bytes);
  }

  void add_view(const PhotonSolver& solver, const Run& run) override {
    const ImageTally& image = solver.image();
    const auto plane = [&](ClassSet classes) { return image.read(classes, ImageQuantity::mean); };
    Projection projection{solver.view(),
                          image.view(),
                          image.histories(),
                          run.view_seconds(),
                          image.energy(kAllClasses).mean / solver.scene().spectrum->mean_kev(),
                          {plane(kAllClasses), plane(only(ImageClass::primary)),
                           plane(only(ImageClass::compton)), plane(only(ImageClass::rayleigh)),
                           plane(only(ImageClass::multiple) | only(ImageClass::fluorescence))}};
    // One view is written while the next is simulated.
    if (writing_.valid()) writing_.get();
    writing_ = std::async(std::launch::async,
                          [this, projection = std::move(projection)]() mutable { write(projection); });
  }

  std::vector<fs::path> finish(const PhotonSolver& solver, Outcome& outcome) override {
    writing_.get();
    if (const auto& grid = solver.scene().dose_grid) {
      files_.write(names_.dose_file, {dose_text(solver.scene().project, *grid, outcome)});
      write_dose_arrays(std::move(outcome.dose_mgy));
    }
    return files_.commit();
  }

 private:
  void write(Projection& projection) {
    std::vector<std::string_view> planes;
    for (std::vector<float>& plane : projection.planes) {
      for (float& value : plane) value *= static_cast<float>(kEvPerCm2);
      planes.push_back(bytes_of(plane));
    }
    std::vector<std::string> text = image_rows(projection);
    text.insert(text.begin(), image_header(projection, scan_, first_angle_deg_));
    text.push_back(image_footer(projection));
    const fs::path name = with_suffix(
        names_.image_file, scan_.path == ScanPath::single ? "" : fmt::format("_{:04}", projection.number));
    files_.write(name, {text.begin(), text.end()});
    files_.write(with_suffix(name, ".raw"), planes);
  }

  void write_dose_arrays(EstimateGrid dose) {
    const double unit = kEvPerGramPerMgy * simulated_share(scan_);
    tbb::parallel_for(std::size_t{0}, dose.means.size(), [&](std::size_t i) {
      dose.errors[i] = dose.means[i] > 0 ? 200 * dose.errors[i] / dose.means[i] : 0;
      dose.means[i] = static_cast<float>(dose.means[i] * unit);
    });
    files_.write(with_suffix(names_.dose_file, ".raw"), {bytes_of(dose.means)});
    files_.write(with_suffix(names_.dose_file, "_PercentRelError2sigma.raw"), {bytes_of(dose.errors)});
  }

  DeckRequests names_;
  Scan scan_;
  double first_angle_deg_;
  StagedFiles files_;
  std::future<void> writing_;  // last, so that it ends before the files are cleaned up
};

}  // namespace

std::unique_ptr<ResultWriter> deck_output_writer(const Scene& scene, const DeckRequests& names) {
  return std::make_unique<DeckWriter>(scene, names);
}

std::string material_dose_report(const Project& project, const DoseTable& table) {
  std::string text =
      "  [MAT]  [DOSE eV/g/hist]  [2*std_dev]  [Rel_error 2*std_dev, %]  [E_dep eV/hist]  [MASS_TOTAL g]\n " +
      std::string(97, '=') + "\n";
  const double share = simulated_share(project.scan);
  for (std::size_t i = 0; i < project.materials.size(); ++i) {
    const auto found = std::ranges::find(table.materials, project.materials[i].name, &DoseRow::name);
    const DoseRow row = found != table.materials.end() ? *found : DoseRow{};
    const Estimate dose = row.dose_mgy() * (kEvPerGramPerMgy * share);
    text += fmt::format("\t{}\t{:.5f}\t\t{:.5f}\t\t{:.2f}\t\t{:.2f}\t\t{:.5f}\n", i + 1, dose.mean,
                        2 * dose.error, 200 * dose.relative_error(),
                        row.energy_kev.mean * units::kEvPerKev * share, row.mass_g);
  }
  return text;
}

}  // namespace skiagram::mcgpu
