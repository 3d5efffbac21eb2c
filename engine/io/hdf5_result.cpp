#include "engine/io/hdf5_result.hpp"

#include <fmt/format.h>

#include <highfive/highfive.hpp>

#include "engine/core/errors.hpp"
#include "engine/core/version.hpp"
#include "engine/io/painted_voxels.hpp"
#include "engine/io/preview_png.hpp"
#include "engine/io/project_file.hpp"
#include "engine/io/staged_files.hpp"

namespace skiagram {
namespace fs = std::filesystem;
namespace {

constexpr const char* kImageUnit = "keV/mm2 per source photon";
constexpr const char* kEnergyUnit = "keV per source photon";
constexpr const char* kDoseUnit = "mGy per source photon";

using Shape3 = std::vector<std::size_t>;

template <class Values>
void write_values(HighFive::File& file, const std::string& path, const Values& values,
                  const std::string& unit) {
  file.createDataSet(path, values).createAttribute("unit", unit);
}

void write_estimates(HighFive::File& file, const std::string& path, const std::vector<Estimate>& estimates,
                     const std::string& unit) {
  std::vector<double> means;
  std::vector<double> errors;
  for (const Estimate& estimate : estimates) {
    means.push_back(estimate.mean);
    errors.push_back(estimate.error);
  }
  write_values(file, path + "/mean", means, unit);
  write_values(file, path + "/error", errors, unit);
}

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

void write_views(HighFive::File& file, const Project& project) {
  const ViewRange range = view_range(project.scan);
  std::vector<std::uint32_t> numbers;
  std::map<std::string, std::vector<std::array<double, 3>>> vectors;
  for (std::uint32_t number = range.first; number < range.end; ++number) {
    const ViewGeometry view = view_geometry(project, number);
    numbers.push_back(number);
    vectors["source"].push_back(to_array(view.source));
    vectors["detector_center"].push_back(to_array(view.detector_centre));
    vectors["column_step"].push_back(to_array(view.column_step));
    vectors["row_step"].push_back(to_array(view.row_step));
  }
  file.createDataSet("views/number", numbers);
  for (const auto& [name, values] : vectors) write_values(file, "views/" + name, values, "mm");
}

class Hdf5Writer final : public ResultWriter {
 public:
  Hdf5Writer(const Scene& scene, fs::path target, bool with_preview)
      : target_(std::move(target)), with_preview_(with_preview) {
    const ViewGeometry view = view_geometry(scene.project, 0);
    const Shape3 shape{view_range(scene.project.scan).count(), view.rows, view.columns};
    const std::uint64_t voxels = scene.dose_grid ? element_count(scene.dose_grid->size) : 0;
    files_.reserve(target_,
                   (shape[0] * view.pixels() * kImageChannels.size() * 2 + voxels * 3) * sizeof(float));
    guarded([&] {
      file_ = std::make_unique<HighFive::File>(files_.stage(target_).string(), HighFive::File::Truncate);
      for (const ImageChannel& channel : kImageChannels) {
        for (const char* part : {"mean", "error"})
          create_array(*file_, fmt::format("image/{}/{}", channel.name, part), shape, kImageUnit);
      }
    });
  }

  void add_view(const PhotonSolver& solver, const Run& /*run*/) override {
    const ImageTally& image = solver.image();
    const std::size_t slot = solver.view() - view_range(solver.scene().project.scan).first;
    const auto write = [&](const ImageChannel& channel, const char* part, const std::vector<float>& values) {
      file_->getDataSet(fmt::format("image/{}/{}", channel.name, part))
          .select({slot, 0, 0}, {1, image.view().rows, image.view().columns})
          .write_raw(values.data());
    };
    guarded([&] {
      for (const ImageChannel& channel : kImageChannels) {
        write(channel, "mean", image.read(channel.classes, ImageQuantity::mean));
        write(channel, "error", image.read(channel.classes, ImageQuantity::error));
        energies_[std::string(channel.name)].push_back(image.energy(channel.classes));
      }
    });
    if (slot == 0 && with_preview_) {
      preview_ = radiograph_png(image.read(kAllClasses, ImageQuantity::mean), image.view().columns,
                                image.view().rows);
    }
  }

  std::vector<fs::path> finish(const PhotonSolver& solver, Outcome& outcome) override {
    guarded([&] {
      write_provenance(solver, outcome.progress);
      file_->createAttribute("error_percent", 100 * outcome.relative_error);
      write_spectrum(*file_, outcome.spectrum);
      write_views(*file_, solver.scene().project);
      for (const auto& [name, energies] : energies_)
        write_estimates(*file_, "image/" + name + "/energy", energies, kEnergyUnit);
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
    file_->createAttribute("histories_per_view", progress.histories / progress.views);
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
  std::string preview_;
};

}  // namespace

std::unique_ptr<ResultWriter> hdf5_result_writer(const Scene& scene, const fs::path& file,
                                                 bool with_preview) {
  return std::make_unique<Hdf5Writer>(scene, file, with_preview);
}

}  // namespace skiagram
