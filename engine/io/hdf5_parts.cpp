#include "engine/io/hdf5_parts.hpp"

#include <fmt/format.h>

#include "engine/analysis/exposure_report.hpp"
#include "engine/photon/detector/signal.hpp"

namespace skiagram::hdf5 {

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

std::vector<Estimate> read_estimates(const HighFive::File& file, const std::string& path) {
  const auto means = file.getDataSet(path + "/mean").read<std::vector<double>>();
  const auto errors = file.getDataSet(path + "/error").read<std::vector<double>>();
  std::vector<Estimate> estimates(means.size());
  for (std::size_t i = 0; i < means.size(); ++i) estimates[i] = {means[i], errors.at(i)};
  return estimates;
}

std::vector<float> read_slices(const HighFive::File& file, const std::string& path, std::size_t first,
                               Index3 size) {
  std::vector<float> values(element_count(size));
  file.getDataSet(path).select({first, 0, 0}, {size.z, size.y, size.x}).read_raw(values.data());
  return values;
}

Index3 size_of(const HighFive::File& file, const std::string& path) {
  const std::vector<std::size_t> shape = file.getDataSet(path).getDimensions();
  return Vector3<std::size_t>{shape.at(2), shape.at(1), shape.at(0)}.as<std::uint32_t>();
}

std::string layer_group(std::uint32_t layer) {
  return layer == 0 ? "image/" : fmt::format("image/bin{}/", layer);
}

void write_view(HighFive::File& file, const Project& project, std::size_t slot,
                const std::vector<Plane>& planes) {
  for (const auto& [path, values, unit, bin_columns] : planes) {
    const std::size_t columns =
        bin_columns > 0 ? bin_columns : static_cast<std::size_t>(project.detector.pixels[0]);
    const std::size_t rows = values.size() / columns;
    if (!file.exist(path))
      file.createDataSet<float>(path, HighFive::DataSpace({view_range(project.scan).count(), rows, columns}))
          .createAttribute("unit", unit);
    file.getDataSet(path).select({slot, 0, 0}, {1, rows, columns}).write_raw(values.data());
  }
}

void write_exposure(HighFive::File& file, const Scene& scene) {
  const ViewRange views = view_range(scene.project.scan);
  std::vector<double> shares;
  const double all = scene.source->photon_share(views);
  for (std::uint32_t view = views.first; view < views.end; ++view)
    shares.push_back(scene.source->photon_share(view) / all);
  write_values(file, "exposure/photons", scene.photons(), "source photons");
  write_values(file, "exposure/share_of_view", shares, "1");
  for (const Figure& figure : exposure_figures(scene)) {
    if (figure.key != "photons") write_estimates(file, "exposure/" + figure.key, {figure.value}, figure.unit);
  }
}

std::vector<Plane> signal_planes(const Scene& scene,
                                 const std::function<std::vector<float>(ImageRequest)>& develop) {
  const Project& project = scene.project;
  std::vector<Plane> planes;
  for (std::uint32_t layer = 0; layer < project.sensor.layers(); ++layer) {
    if (scene.is_scaled())
      planes.push_back({layer_group(layer) + "signal", develop({kAllClasses, ImageQuantity::signal, layer}),
                        signal_unit(project.sensor)});
    if (project.detector.correction != Correction::none)
      planes.push_back(
          {layer_group(layer) + "corrected", develop({kAllClasses, ImageQuantity::corrected, layer}), "1"});
  }
  return planes;
}

void remove_scaled_parts(HighFive::File& file, const Project& project) {
  file.unlink("exposure");
  for (std::uint32_t layer = 0; layer < project.sensor.layers(); ++layer) {
    for (const char* name : {"signal", "corrected"}) {
      if (file.exist(layer_group(layer) + name)) file.unlink(layer_group(layer) + name);
    }
  }
}

}  // namespace skiagram::hdf5
