#pragma once

#include "engine/image/image.hpp"
#include "engine/io/export/finished_study.hpp"

// A result's arrays with their places, in the coordinates of its imported image if it has one.
namespace skiagram {

struct Measured {
  Image image;
  std::string unit;
};

enum class GridPart : std::uint8_t { dose, dose_with_gas, error, density };

// In the order of the imported image's voxels. The study must have a dose grid. Gas takes so few deposits
// that its dose is mostly noise, which would set a viewer's scale; it is 0 unless it is asked for.
Measured grid_image(const FinishedStudy& study, GridPart part);

// With the top row first. One view lies where its detector did. A stack of views cannot, and has the panel's
// centre at x = y = 0 and the view's number for z.
Measured projection_image(const StoredResult& result, const FinishedStudy& study, ImageRequest request,
                          ViewRange views);

// The place of one view of this size, and its values as the solver orders them.
Frame detector_frame(const StoredResult::View& view, Index3 size);
void put_view(Image& image, std::uint32_t z, std::span<const float> from_the_bottom);

// The corrected image if there is one, or else the signal, or else the total.
ImageRequest usual_image(const Project& project);

}  // namespace skiagram
