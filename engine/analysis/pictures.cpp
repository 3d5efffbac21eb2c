#include "engine/analysis/pictures.hpp"

#include "engine/analysis/display_range.hpp"

namespace skiagram {
namespace {

Picture blank(const Bounds& page, double pixel_mm, Rgb colour) {
  const auto count = [&](double mm) {
    return static_cast<std::uint32_t>(std::max(std::ceil(mm / pixel_mm), 1.0));
  };
  Picture picture{count(page.size().x), count(page.size().y)};
  picture.width_mm = picture.columns * pixel_mm;
  picture.height_mm = picture.rows * pixel_mm;
  picture.pixels.assign(std::size_t{picture.columns} * picture.rows, colour);
  return picture;
}

// The mean mass and energy of the eight voxels round a point, by their nearness.
std::pair<double, double> mass_and_energy_at(const EstimateGrid& mgy, std::span<const float> masses_g,
                                             Vec3 at) {
  std::pair<double, double> sums;
  for_each_index({}, {2, 2, 2}, [&](Index3 corner) {
    const Vec3 centre = Vec3{std::floor(at.x - 0.5), std::floor(at.y - 0.5), std::floor(at.z - 0.5)} +
                        corner.as<double>() + Vec3{0.5, 0.5, 0.5};
    const Index3 voxel = floor_indices(centre.as<float>());
    if (!within(voxel, mgy.size)) return;
    const double mass =
        product(Vec3{1, 1, 1} - absolute(at - centre)) * masses_g[flat_index(voxel, mgy.size)];
    sums = {sums.first + mass, sums.second + mass * mgy.means[flat_index(voxel, mgy.size)]};
  });
  return sums;
}

}  // namespace

std::vector<std::uint8_t> radiograph_greys(std::span<const float> signal) {
  const DisplayRange range = display_range(signal);
  std::vector<std::uint8_t> greys(signal.size());
  std::ranges::transform(signal, greys.begin(), [&](float value) {
    const float level = value > 0 ? std::log(range.high / value) / std::log(range.high / range.low) : 1;
    return static_cast<std::uint8_t>(std::lround(255 * std::clamp(level, 0.0F, 1.0F)));
  });
  return greys;
}

Picture dose_slice(const EstimateGrid& mgy, std::span<const float> masses_g, const Frame& to_world,
                   float reference_mgy, int axis, Vec3 through) {
  const Vec3 right = axis == 0 ? Vec3{0, 1, 0} : Vec3{1, 0, 0};
  const Vec3 down = axis == 2 ? Vec3{0, 1, 0} : Vec3{0, 0, -1};
  const Frame page_to_voxels = to_world.inverse() * Frame{right, down, cross(right, down), through};
  const Bounds page = Bounds{{}, mgy.size.as<double>()}.mapped(page_to_voxels.inverse());
  const double pixel_mm = std::max(page.size().x, page.size().y) / 480;
  const double voxel_cm3 = std::abs(to_world.determinant()) / units::kMm3PerCm3;
  Picture picture = blank(page, pixel_mm, {});
  for_each_index({}, {picture.columns, picture.rows, 1}, [&](Index3 at) {
    const auto [mass, energy] =
        mass_and_energy_at(mgy, masses_g,
                           page_to_voxels.point({page.low.x + (at.x + 0.5) * pixel_mm,
                                                 page.low.y + (at.y + 0.5) * pixel_mm, 0}));
    const std::uint8_t grey = grey_of_density(mass / voxel_cm3);
    const double level =
        mass > 5 * kSolidDensity * voxel_cm3 && reference_mgy > 0 ? energy / mass / reference_mgy : 0;
    picture.pixels[std::size_t{at.y} * picture.columns + at.x] =
        mixed({grey, grey, grey}, heat_colour(level), std::min(0.62, 12 * level));
  });
  return picture;
}

Picture skin_picture(const SkinDose& skin, Vec3 from) {
  const Vec3 down{0, 0, -1};
  const Frame to_page = Frame{cross(from, down), down, from, {}}.inverse();
  const Vec3 half = Bounds::around({}, {0.5, 0.5, 0.5}).mapped(to_page * skin.voxel).high;
  Bounds page;
  for (const SkinPoint& point : skin.points)
    page.include(Bounds::around(to_page.point(point.place.as<double>()), half));
  if (page.empty()) return {};
  const double pixel_mm = std::max(std::min(half.x, half.y), std::max(page.size().x, page.size().y) / 1500);
  Picture picture = blank(page, pixel_mm, rgb_of(0x101216));
  std::vector<double> nearest(picture.pixels.size(), -INFINITY);
  for (std::size_t i = 0; i < skin.points.size(); ++i) {
    const Vec3 at = to_page.point(skin.points[i].place.as<double>()) - page.low;
    const double light = 0.55 + 0.45 * std::abs(dot(skin.points[i].normal.as<double>(), from));
    const Rgb colour = mixed({}, skin_colour(skin.mgy[i], skin.peak_mgy.mean), light);
    const Index3 first = ((at - half) / pixel_mm + Vec3{0.25, 0.25, 0}).as<std::uint32_t>();
    const Index3 end = ((at + half) / pixel_mm + Vec3{0.75, 0.75, 0}).as<std::uint32_t>();
    for_each_index({first.x, first.y, 0},
                   {std::min(end.x, picture.columns), std::min(end.y, picture.rows), 1}, [&](Index3 pixel) {
                     const std::size_t number = std::size_t{pixel.y} * picture.columns + pixel.x;
                     if (at.z > nearest[number])
                       std::tie(nearest[number], picture.pixels[number]) = std::pair{at.z, colour};
                   });
  }
  return picture;
}

}  // namespace skiagram
