#include "engine/io/stored_result.hpp"

#include <fmt/format.h>

#include <highfive/highfive.hpp>

#include "engine/io/hdf5_result.hpp"
#include "engine/io/painted_voxels.hpp"
#include "engine/io/project_file.hpp"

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
        Vector3<std::int64_t>{columns, rows, view_range(study.project.scan).count()}.as<std::uint32_t>()) {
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

std::vector<float> StoredResult::image(std::uint32_t slot, ClassSet classes, ImageQuantity quantity) const {
  return reading([&](const HighFive::File& in) {
    const std::string group =
        fmt::format("image/{}/", std::ranges::find(kImageChannels, classes, &ImageChannel::classes)->name);
    Index3 size = size_of(in, "image/total/mean");
    size.z = 1;
    const StoredPixels pixels{read_slices(in, group + "mean", slot, size),
                              read_slices(in, group + "error", slot, size),
                              read_slices(in, "image/primary/mean", slot, size)};
    std::vector<float> values(pixels.means.size());
    const DevelopImage<const StoredPixels&> develop{pixels, classes, quantity, values.data()};
    for (std::size_t pixel = 0; pixel < values.size(); ++pixel) develop(pixel);
    return values;
  });
}

Outcome StoredResult::outcome() const {
  return reading([](const HighFive::File& in) {
    Outcome outcome;
    if (in.exist("dose/surroundings")) {
      outcome.table = {read_rows(in, "dose/materials"), read_rows(in, "dose/bodies"),
                       read_estimates(in, "dose/surroundings").at(0)};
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

void StoredResult::save_copy(const Project& project, const fs::path& target) const {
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
    out.flush();
  }
  files.commit();
}

}  // namespace skiagram
