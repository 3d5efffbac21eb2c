#include "engine/io/export/result_images.hpp"

#include <algorithm>

#include "engine/image/resampling.hpp"
#include "engine/io/volume/voxel_bytes.hpp"
#include "engine/photon/detector/signal.hpp"

namespace skiagram {

Measured grid_image(const FinishedStudy& study, GridPart part) {
  const Outcome& outcome = study.outcome;
  const ImageFrame frame = outcome.image_frame.value_or(ImageFrame{});
  const double voxel_cm3 = std::abs(outcome.dose_to_world.determinant()) / units::kMm3PerCm3;
  const Frame to_file = frame.from_world * outcome.dose_to_world;
  const Index3 size = outcome.dose_mgy.size;
  if (part == GridPart::density)
    return {
        reoriented(Image::of_floats(size, to_file, outcome.voxel_masses_g, 1 / voxel_cm3), frame.stored_axes),
        "g/cm3"};
  Image image = Image::of_floats(size, to_file,
                                 part == GridPart::error ? outcome.dose_mgy.errors : outcome.dose_mgy.means);
  for (std::size_t voxel = 0; part != GridPart::dose_with_gas && voxel < outcome.voxel_masses_g.size();
       ++voxel) {
    if (outcome.voxel_masses_g[voxel] < kSolidDensity * voxel_cm3) image.values<float>()[voxel] = 0;
  }
  return {reoriented(std::move(image), frame.stored_axes), study.dose_unit()};
}

Measured projection_image(const StoredResult& result, const FinishedStudy& study, ImageRequest request,
                          ViewRange views) {
  const Project& project = study.project;
  const Index3 size = checked_size(
      result.file(),
      Vector3<std::int64_t>{project.detector.pixels[0], project.detector.pixels[1], views.count()}
          .as<double>(),
      sizeof(float));
  const StoredResult::View view = result.view(views.first);
  const Frame to_file = views.count() == 1 ? study.outcome.image_frame.value_or(ImageFrame{}).from_world *
                                                 detector_frame(view, size)
                                           : detector_frame({{},
                                                             {0, 0, static_cast<double>(views.first)},
                                                             {length(view.column_step), 0, 0},
                                                             {0, -length(view.row_step), 0}},
                                                            size);
  Measured measured{Image::blank(size, to_file, ValueType::float32), image_unit(project, request.quantity)};
  for (std::uint32_t z = 0; z < size.z; ++z)
    put_view(measured.image, z, result.image(views.first + z, request, nullptr));
  return measured;
}

Frame detector_frame(const StoredResult::View& view, Index3 size) {
  return Frame{view.column_step, -view.row_step, normalized(cross(view.row_step, view.column_step)),
               view.detector_centre} *
         Frame::translation({-0.5 * size.x, -0.5 * size.y, -0.5});
}

void put_view(Image& image, std::uint32_t z, std::span<const float> from_the_bottom) {
  const Index3 size = image.size;
  for (std::uint32_t y = 0; y < size.y; ++y)
    std::copy_n(&from_the_bottom[std::size_t{size.y - 1 - y} * size.x], size.x,
                &image.values<float>()[flat_index({0, y, z}, size)]);
}

ImageRequest usual_image(const Project& project) {
  if (project.detector.correction != Correction::none) return {kAllClasses, ImageQuantity::corrected};
  return {kAllClasses,
          project.exposure.scale == ExposureScale::photon ? ImageQuantity::mean : ImageQuantity::signal};
}

}  // namespace skiagram
