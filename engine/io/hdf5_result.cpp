#include "engine/io/hdf5_result.hpp"

#include <fmt/format.h>

#include <highfive/highfive.hpp>

#include "engine/core/errors.hpp"
#include "engine/core/version.hpp"
#include "engine/io/hdf5_parts.hpp"
#include "engine/io/painted_voxels.hpp"
#include "engine/io/preview_png.hpp"
#include "engine/io/project_file.hpp"
#include "engine/io/staged_files.hpp"
#include "engine/photon/detector/signal.hpp"

namespace skiagram {
namespace fs = std::filesystem;
namespace {

using hdf5::write_estimates;
using hdf5::write_values;

constexpr const char* kEnergyUnit = "keV per source photon";
constexpr const char* kDoseUnit = "mGy per source photon";

using Shape3 = std::vector<std::size_t>;

HighFive::DataSet create_array(HighFive::File& file, const std::string& path, const Shape3& shape,
                               const std::string& unit) {
  HighFive::DataSet array = file.createDataSet<float>(path, HighFive::DataSpace(shape));
  array.createAttribute("unit", unit);
  return array;
}

void write_rows(HighFive::File& file, const std::string& path, const std::vector<DoseRow>& rows) {
  if (rows.empty()) return;
  std::vector<std::string> names;
  std::vector<double> masses;
  std::vector<Estimate> energies;
  std::vector<Estimate> doses;
  for (const DoseRow& row : rows) {
    names.push_back(row.name);
    masses.push_back(row.mass_g);
    energies.push_back(row.energy_kev);
    doses.push_back(row.dose_mgy());
  }
  file.createDataSet(path + "/name", names);
  write_values(file, path + "/mass", masses, "g");
  write_estimates(file, path + "/energy", energies, kEnergyUnit);
  write_estimates(file, path + "/dose", doses, kDoseUnit);
}

void write_grid(HighFive::File& file, const DoseGrid& grid, const Outcome& outcome) {
  const Shape3 shape{grid.size.z, grid.size.y, grid.size.x};
  create_array(file, "dose/grid/mean", shape, kDoseUnit).write_raw(outcome.dose_mgy.means.data());
  create_array(file, "dose/grid/error", shape, kDoseUnit).write_raw(outcome.dose_mgy.errors.data());
  create_array(file, "dose/grid/mass", shape, "g").write_raw(outcome.voxel_masses_g.data());
  const Frame frame = grid.to_world();
  write_values(file, "dose/grid/origin", to_array(frame.point({0.5, 0.5, 0.5})), "mm");
  write_values(file, "dose/grid/steps", std::array{to_array(frame.x), to_array(frame.y), to_array(frame.z)},
               "mm");
}

void write_spectrum(HighFive::File& file, const DetectedSpectrum& spectrum) {
  if (spectrum.primary.empty()) return;
  std::vector<double> edges(spectrum.primary.size() + 1);
  for (std::size_t i = 0; i < edges.size(); ++i)
    edges[i] = spectrum.highest_kev * static_cast<double>(i) / static_cast<double>(spectrum.primary.size());
  write_values(file, "spectrum/edges", edges, "keV");
  write_estimates(file, "spectrum/primary", spectrum.primary, "photons per source photon");
  write_estimates(file, "spectrum/scatter", spectrum.scatter, "photons per source photon");
}

void write_meters(HighFive::File& file, const std::vector<MeterReading>& meters) {
  for (std::size_t number = 0; number < meters.size(); ++number) {
    const MeterReading& meter = meters[number];
    const std::string group = fmt::format("meters/{}/", number);
    file.createDataSet(group + "name", meter.name);
    write_values(file, group + "bin_width", meter.bin_kev, "keV");
    write_estimates(file, group + "air_kerma", {meter.kerma_mgy}, kDoseUnit);
    write_estimates(file, group + "primary_air_kerma", {meter.primary_kerma_mgy}, kDoseUnit);
    write_estimates(file, group + "energy", {meter.energy_kev}, kEnergyUnit);
    write_estimates(file, group + "primary_fluence", meter.primary_fluence, "1/mm2 per source photon");
    write_estimates(file, group + "scatter_fluence", meter.scatter_fluence, "1/mm2 per source photon");
  }
}

void write_views(HighFive::File& file, const Project& project) {
  const ViewRange range = view_range(project.scan);
  std::vector<std::uint32_t> numbers;
  std::vector<double> radii;
  std::map<std::string, std::vector<std::array<double, 3>>> vectors;
  for (std::uint32_t number = range.first; number < range.end; ++number) {
    const ViewGeometry view = view_geometry(project, number);
    numbers.push_back(number);
    vectors["source"].push_back(to_array(view.source()));
    vectors["detector_center"].push_back(to_array(view.panel.centre));
    vectors["column_step"].push_back(to_array(view.panel.across * view.column_mm()));
    vectors["row_step"].push_back(to_array(view.panel.up * view.row_mm()));
    radii.push_back(view.panel.radius);
  }
  file.createDataSet("views/number", numbers);
  write_values(file, "views/detector_radius", radii, "mm");
  for (const auto& [name, values] : vectors) write_values(file, "views/" + name, values, "mm");
}

class Hdf5Writer final : public ResultWriter {
 public:
  Hdf5Writer(const Scene& scene, fs::path target, bool with_preview)
      : target_(std::move(target)), with_preview_(with_preview) {
    const Project& project = scene.project;
    const std::uint64_t images = std::uint64_t{view_range(project.scan).count()} * project.sensor.layers() *
                                 (kImageChannels.size() * 2 + 4);
    const std::uint64_t voxels = scene.dose_grid ? element_count(scene.dose_grid->size) : 0;
    files_.reserve(target_, (images * view_geometry(project, 0).pixels() + voxels * 3) * sizeof(float));
    guarded([&] {
      file_ = std::make_unique<HighFive::File>(files_.stage(target_).string(), HighFive::File::Truncate);
    });
  }

  void add_view(const PhotonSolver& solver, const Run& /*run*/) override {
    const Project& project = solver.scene().project;
    const ImageTally& image = solver.image();
    const std::size_t slot = solver.view() - view_range(project.scan).first;
    guarded([&] {
      for (std::uint32_t layer = 0; layer < project.sensor.layers(); ++layer)
        write_raw_images(solver, slot, layer);
      hdf5::write_signals(*file_, solver.scene(), slot,
                          [&](ImageRequest request) { return solver.read(request); });
    });
    for (const ImageChannel& channel : kImageChannels)
      energies_[std::string(channel.name)].push_back(image.energy(channel.classes));
    histories_.push_back(image.histories());
    if (slot == 0 && with_preview_)
      preview_ = radiograph_png(solver.read({}), image.view().columns, image.view().rows);
  }

  std::vector<fs::path> finish(const PhotonSolver& solver, Outcome& outcome) override {
    guarded([&] {
      write_provenance(solver, outcome.progress);
      file_->createAttribute("error_percent", 100 * outcome.relative_error);
      write_spectrum(*file_, outcome.spectrum);
      write_views(*file_, solver.scene().project);
      file_->createDataSet("views/histories", histories_);
      const bool counts = solver.scene().project.sensor.kind == SensorKind::counting;
      for (const auto& [name, energies] : energies_)
        write_estimates(*file_, "image/" + name + "/energy", energies,
                        counts ? "counts per source photon" : kEnergyUnit);
      write_meters(*file_, outcome.meters);
      hdf5::write_exposure(*file_, solver.scene());
      write_dose(solver, outcome);
      file_->flush();
      file_.reset();
    });
    if (with_preview_) files_.write(fs::path(target_).replace_extension(".png"), {preview_});
    return files_.commit();
  }

 private:
  template <class Work>
  void guarded(Work work) {
    const HighFive::SilenceHDF5 silence;
    try {
      work();
    } catch (const HighFive::Exception& error) {
      throw RunError(fmt::format("{}: Cannot write the result ({}). Check that the disk has room.",
                                 target_.string(), error.what()));
    }
  }

  void write_raw_images(const PhotonSolver& solver, std::size_t slot, std::uint32_t layer) {
    const Project& project = solver.scene().project;
    const std::string unit = raw_unit(project.sensor) + " per source photon";
    const auto write = [&](const std::string& name, const std::vector<float>& values, const std::string& in) {
      hdf5::write_view(*file_, project, hdf5::layer_group(layer) + name, slot, values, in);
    };
    for (const auto& [name, classes] : kImageChannels) {
      write(fmt::format("{}/mean", name), solver.read({classes, ImageQuantity::mean, layer}), unit);
      write(fmt::format("{}/error", name), solver.read({classes, ImageQuantity::error, layer}), unit);
    }
    if (project.detector.image_mode == ImageMode::expected)
      write("variance", solver.read({kAllClasses, ImageQuantity::variance, layer}), "squared " + unit);
    const std::uint64_t pixels = solver.image().view().pixels();
    if (project.detector.correction != Correction::none)
      write("air", solver.air_scan().download(layer * pixels, pixels), unit);
  }

  void write_provenance(const PhotonSolver& solver, const Progress& progress) {
    const Project& project = solver.scene().project;
    file_->createAttribute("format", std::string("skiagram-result"));
    file_->createAttribute("format_version", kResultFormatVersion);
    file_->createAttribute("program_version", std::string(kVersion));
    file_->createAttribute(
        "image_mode",
        std::string(project.detector.image_mode == ImageMode::exposure ? "exposure" : "expected"));
    file_->createAttribute("device", solver.device().name);
    file_->createAttribute("seed", project.run.seed);
    file_->createAttribute("histories", progress.histories);

    file_->createAttribute("transport_seconds", progress.transport_seconds);
    file_->createDataSet("project",
                         format_project(with_voxels_stored(project, target_, files_), target_.parent_path()));
  }

  void write_dose(const PhotonSolver& solver, const Outcome& outcome) {
    const Scene& scene = solver.scene();
    if (scene.dose_grid) write_grid(*file_, *scene.dose_grid, outcome);
    if (!outcome.table) return;
    write_rows(*file_, "dose/materials", outcome.table->materials);
    write_rows(*file_, "dose/bodies", outcome.table->bodies);
    if (outcome.table->glandular) write_rows(*file_, "dose/glandular", {*outcome.table->glandular});
    write_estimates(*file_, "dose/surroundings", {outcome.table->surroundings_kev}, kEnergyUnit);
    if (!scene.project.dose.energy_balance) return;
    const RegionEnergies energies = solver.dose().region_energies();
    write_estimates(*file_, "dose/emitted", {energies.ledger(DoseScorer::emitted)}, kEnergyUnit);
    write_estimates(*file_, "dose/escaped", {energies.ledger(DoseScorer::escaped)}, kEnergyUnit);
  }

  fs::path target_;
  bool with_preview_;
  StagedFiles files_;
  std::unique_ptr<HighFive::File> file_;
  std::map<std::string, std::vector<Estimate>> energies_;
  std::vector<std::uint64_t> histories_;
  std::string preview_;
};

}  // namespace

std::unique_ptr<ResultWriter> hdf5_result_writer(const Scene& scene, const fs::path& file,
                                                 bool with_preview) {
  return std::make_unique<Hdf5Writer>(scene, file, with_preview);
}

}  // namespace skiagram
