#include "engine/io/stored_result.hpp"

#include <fmt/format.h>

#include <highfive/highfive.hpp>

#include "engine/io/hdf5_parts.hpp"
#include "engine/io/hdf5_result.hpp"
#include "engine/io/painted_voxels.hpp"
#include "engine/io/project_file.hpp"
#include "engine/photon/detector/signal.hpp"

namespace skiagram {
namespace fs = std::filesystem;
namespace {

template <class T>
T attribute(const HighFive::File& file, const std::string& name) {
  return file.getAttribute(name).read<T>();
}

std::vector<Estimate> read_estimates(const HighFive::File& file, const std::string& path) {
  const auto means = file.getDataSet(path + "/mean").read<std::vector<double>>();
  const auto errors = file.getDataSet(path + "/error").read<std::vector<double>>();
  std::vector<Estimate> estimates(means.size());
  for (std::size_t i = 0; i < means.size(); ++i) estimates[i] = {means[i], errors.at(i)};
  return estimates;
}

std::vector<DoseRow> read_rows(const HighFive::File& file, const std::string& path) {
  if (!file.exist(path)) return {};
  const auto names = file.getDataSet(path + "/name").read<std::vector<std::string>>();
  const auto masses = file.getDataSet(path + "/mass").read<std::vector<double>>();
  const std::vector<Estimate> energies = read_estimates(file, path + "/energy");
  std::vector<DoseRow> rows(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) rows[i] = {names[i], masses.at(i), energies.at(i)};
  return rows;
}

// Slices `first` onwards of an array of three dimensions, which must have those slices.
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

struct StoredPixels {
  std::vector<float> means;
  std::vector<float> errors;
  std::vector<float> primary;

  Estimate estimate(ClassSet classes, std::uint64_t pixel) const {
    return {classes == only(ImageClass::primary) ? primary[pixel] : means[pixel], errors[pixel]};
  }
};

ViewRange views_in(const HighFive::File& file) {
  const auto numbers = file.getDataSet("views/number").read<std::vector<std::uint32_t>>();
  return {numbers.at(0), numbers.at(0) + static_cast<std::uint32_t>(numbers.size())};
}

std::vector<float> read_image(const HighFive::File& file, std::uint32_t view, ImageRequest request,
                              const Scene* scene) {
  Index3 size = size_of(file, "image/total/mean");
  size.z = 1;
  const std::size_t slot = view - views_in(file).first;
  const auto plane = [&](const std::string& name) {
    const std::string path = hdf5::layer_group(request.layer) + name;
    return file.exist(path) ? read_slices(file, path, slot, size) : std::vector<float>{};
  };
  const auto required = [&](const std::string& name) {
    return read_slices(file, hdf5::layer_group(request.layer) + name, slot, size);
  };

  if (request.quantity >= ImageQuantity::signal && scene == nullptr) {
    const std::vector<float> stored =
        plane(request.quantity == ImageQuantity::signal
                  ? "signal"
                  : (request.quantity == ImageQuantity::air ? "air" : "corrected"));
    return stored.empty() ? required("total/mean") : stored;
  }
  if (request.quantity >= ImageQuantity::signal) {
    const std::array planes{required("total/mean"), plane("variance"), plane("air")};
    Buffer<float> values;
    develop_signal(cpu_device(), electronics_of(*scene, view, request.layer),
                   {planes[0].data(), planes[1].data(), planes[2].data()}, request.quantity, values);
    return values.download();
  }
  const std::string channel(std::ranges::find(kImageChannels, request.classes, &ImageChannel::classes)->name);
  const StoredPixels pixels{required(channel + "/mean"), required(channel + "/error"),
                            required("primary/mean")};
  std::vector<float> values(pixels.means.size());
  const DevelopImage<const StoredPixels&> develop{pixels, request.classes, request.quantity, values.data()};
  for (std::size_t pixel = 0; pixel < values.size(); ++pixel) develop(pixel);
  return values;
}

std::vector<MeterReading> read_meters(const HighFive::File& file) {
  std::vector<MeterReading> meters;
  for (std::string group = "meters/0/"; file.exist("meters") && file.exist(group);
       group = fmt::format("meters/{}/", meters.size())) {
    meters.push_back(
        {file.getDataSet(group + "name").read<std::string>(), read_estimates(file, group + "air_kerma").at(0),
         read_estimates(file, group + "primary_air_kerma").at(0),
         read_estimates(file, group + "energy").at(0), file.getDataSet(group + "bin_width").read<double>(),
         read_estimates(file, group + "primary_fluence"), read_estimates(file, group + "scatter_fluence")});
  }
  return meters;
}

}  // namespace

template <class Read>
auto StoredResult::reading(Read read) const {
  const HighFive::SilenceHDF5 silence;
  try {
    return read(HighFive::File(file_.string(), HighFive::File::ReadOnly));
  } catch (const InputError&) {
    throw;
  } catch (const std::exception&) {
    throw InputError::in_file(file_, 0,
                              "This is not a whole Skiagram result. Check the name, or copy the file again.");
  }
}

StoredResult::StoredResult(fs::path file) : file_(std::move(file)) {
  const int version = reading([](const HighFive::File& in) { return attribute<int>(in, "format_version"); });
  if (version != kResultFormatVersion) {
    throw InputError::in_file(
        file_, 0, fmt::format("The result has format version {}. Open it with a newer Skiagram.", version));
  }
}

Study StoredResult::study() const {
  return reading([this](const HighFive::File& in) {
    Study study = parse_project(in.getDataSet("project").read<std::string>(), file_);
    const auto [columns, rows] = study.project.detector.pixels;
    if (size_of(in, "image/total/mean") !=
            Vector3<std::int64_t>{columns, rows, views_in(in).count()}.as<std::uint32_t>() ||
        (study.project.scan.path != ScanPath::poses &&
         view_range(study.project.scan).end != views_in(in).end)) {
      throw std::runtime_error("The images are not the project's.");
    }
    return study;
  });
}

Progress StoredResult::progress() const {
  return reading([](const HighFive::File& in) {
    const std::uint32_t views = size_of(in, "image/total/mean").z;
    return Progress{attribute<std::uint64_t>(in, "histories"), attribute<double>(in, "transport_seconds"),
                    views, views, 1};
  });
}

double StoredResult::relative_error() const {
  return reading([](const HighFive::File& in) { return attribute<double>(in, "error_percent") / 100; });
}

ViewRange StoredResult::views() const {
  return reading(views_in);
}

double StoredResult::photons() const {
  return reading([](const HighFive::File& in) { return in.getDataSet("exposure/photons").read<double>(); });
}

std::uint64_t StoredResult::histories(std::uint32_t view) const {
  return reading([view](const HighFive::File& in) {
    return in.getDataSet("views/histories").read<std::vector<std::uint64_t>>().at(view - views_in(in).first);
  });
}

std::vector<float> StoredResult::image(std::uint32_t view, ImageRequest request, const Scene* scene) const {
  return reading([&](const HighFive::File& in) { return read_image(in, view, request, scene); });
}

Outcome StoredResult::outcome() const {
  return reading([](const HighFive::File& in) {
    Outcome outcome;
    outcome.meters = read_meters(in);
    if (in.exist("dose/surroundings")) {
      DoseTable table{read_rows(in, "dose/materials"), read_rows(in, "dose/bodies"),
                      read_estimates(in, "dose/surroundings").at(0)};
      if (in.exist("dose/glandular")) table.glandular = read_rows(in, "dose/glandular").at(0);
      outcome.table = std::move(table);
    }
    if (in.exist("dose/grid")) {
      const Index3 size = size_of(in, "dose/grid/mean");
      outcome.dose_mgy = {size, read_slices(in, "dose/grid/mean", 0, size),
                          read_slices(in, "dose/grid/error", 0, size)};
      outcome.voxel_masses_g = read_slices(in, "dose/grid/mass", 0, size);
      const auto steps = in.getDataSet("dose/grid/steps").read<std::array<std::array<double, 3>, 3>>();
      const Vec3 centre = to_vec3(in.getDataSet("dose/grid/origin").read<std::array<double, 3>>());
      outcome.dose_to_world = Frame{to_vec3(steps[0]), to_vec3(steps[1]), to_vec3(steps[2]), centre} *
                              Frame::translation({-0.5, -0.5, -0.5});
    }
    if (in.exist("spectrum")) {
      const auto edges = in.getDataSet("spectrum/edges").read<std::vector<double>>();
      outcome.spectrum = {edges.at(edges.size() - 1), read_estimates(in, "spectrum/primary"),
                          read_estimates(in, "spectrum/scatter")};
    }
    return outcome;
  });
}

void StoredResult::save_copy(const Project& project, const Scene* scene, const fs::path& target) const {
  StagedFiles files;
  files.reserve(target, fs::file_size(file_));
  const std::string text = format_project(with_voxels_stored(project, target, files), target.parent_path());
  const fs::path copy = files.stage(target);
  fs::copy_file(file_, copy);
  fs::permissions(copy, fs::perms::owner_write, fs::perm_options::add);
  {
    HighFive::File out(copy.string(), HighFive::File::ReadWrite);
    out.unlink("project");
    out.createDataSet("project", text);
    if (scene != nullptr) {
      hdf5::remove_scaled_parts(out, project);
      hdf5::write_exposure(out, *scene);
      const ViewRange range = views_in(out);
      for (std::uint32_t view = range.first; view < range.end; ++view)
        hdf5::write_signals(out, *scene, view - range.first,
                            [&](ImageRequest request) { return read_image(out, view, request, scene); });
    }
    out.flush();
  }
  files.commit();
}

}  // namespace skiagram
