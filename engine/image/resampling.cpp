#include "engine/image/resampling.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>

namespace skiagram {
namespace {

constexpr double kTolerance = 0.01;  // of a voxel

Vec3& axis_of(Frame& frame, int axis) {
  return axis == 0 ? frame.x : (axis == 1 ? frame.y : frame.z);
}

Image permuted(const Image& image, const std::array<int, 3>& order) {
  Frame old = image.to_world;
  Image result = Image::blank(
      {image.size[order[0]], image.size[order[1]], image.size[order[2]]},
      {axis_of(old, order[0]), axis_of(old, order[1]), axis_of(old, order[2]), old.origin}, image.type);
  const Vector3<std::uint64_t> strides{1, image.size.x, std::uint64_t{image.size.x} * image.size.y};
  const Vector3<std::uint64_t> steps{strides[order[0]], strides[order[1]], strides[order[2]]};
  image.visit([&]<class T>(std::span<const T> from) {
    const std::span<T> to = result.values<T>();
    tbb::parallel_for(0U, result.size.z, [&](std::uint32_t z) {
      for_each_index({0, 0, z}, {result.size.x, result.size.y, z + 1}, [&](Index3 at) {
        to[flat_index(at, result.size)] = from[dot(at.as<std::uint64_t>(), steps)];
      });
    });
  });
  return result;
}

void flip(Image& image, int axis) {
  const Index3 size = image.size;
  image.visit([&]<class T>(std::span<const T>) {
    T* values = image.values<T>().data();
    tbb::parallel_for(0U, axis == 2 ? size.z / 2 : size.z, [&](std::uint32_t z) {
      for (std::uint32_t y = 0; y < (axis == 1 ? size.y / 2 : size.y); ++y) {
        T* row = values + flat_index({0, y, z}, size);
        Index3 opposite{0, y, z};
        opposite[axis] = size[axis] - 1 - opposite[axis];
        if (axis == 0) {
          std::reverse(row, row + size.x);
        } else {
          std::swap_ranges(row, row + size.x, values + flat_index(opposite, size));
        }
      }
    });
  });
  Vec3& step = axis_of(image.to_world, axis);
  image.to_world.origin = image.to_world.origin + step * size[axis];
  step = -step;
}

// Pixels across and down, and mm along the normal in the order of the slices, from the first slice's corner.
Frame slice_frame(const SliceStack& stack) {
  const Frame& frame = stack.image.to_world;
  const Vec3 normal = normalized(cross(frame.x, frame.y));
  const Vec3 onward = stack.corners.size() > 1 ? stack.corners.back() - stack.corners.front() : frame.z;
  return {frame.x, normalized(cross(normal, frame.x)) * length(frame.y),
          dot(normal, onward) < 0 ? -normal : normal, stack.corners.front()};
}

std::vector<Vec3> places_of(const SliceStack& stack) {
  std::vector<Vec3> places(stack.corners.size());
  std::ranges::transform(stack.corners, places.begin(), [inward = slice_frame(stack).inverse()](Vec3 corner) {
    return inward.point(corner);
  });
  return places;
}

// Adds `weight` times a slice, moved by `shift` pixels, to a row of the grid.
template <class T>
void add_row(std::span<const T> slice, Index3 size, Vec3 shift, std::uint32_t y, float weight, float outside,
             std::span<float> row) {
  const double down = y - shift.y;
  const auto first = static_cast<std::int64_t>(std::floor(-shift.x));
  const auto right_share = static_cast<float>(-shift.x - std::floor(-shift.x));
  for (const int next : {0, 1}) {
    const double source_y = std::floor(down) + next;
    const float share = weight * static_cast<float>(1 - std::abs(down - source_y));
    if (share == 0) continue;
    const std::int64_t columns = source_y >= 0 && source_y < size.y ? size.x : 0;
    const std::span<const T> source =
        slice.subspan(columns > 0 ? static_cast<std::size_t>(source_y) * size.x : 0);
    const auto at = [&](std::int64_t x) {
      return x >= 0 && x < columns ? static_cast<float>(source[x]) : outside;
    };
    for (std::int64_t x = 0; x < std::ssize(row); ++x)
      row[x] += share * (at(first + x) + right_share * (at(first + x + 1) - at(first + x)));
  }
}

}  // namespace

Image reoriented(Image image, const Frame& wanted) {
  Frame own = image.direction();
  Frame target = wanted;
  std::array order{0, 1, 2};
  std::array best = order;
  double best_fit = 0;
  do {
    double fit = 0;
    for (int axis = 0; axis < 3; ++axis)
      fit += std::abs(dot(axis_of(own, order.at(axis)), axis_of(target, axis)));
    if (fit > best_fit + 1e-9) std::tie(best, best_fit) = std::pair{order, fit};
  } while (std::ranges::next_permutation(order).found);
  if (best != order) image = permuted(image, best);
  for (int axis = 0; axis < 3; ++axis) {
    if (dot(axis_of(image.to_world, axis), axis_of(target, axis)) < 0) flip(image, axis);
  }
  return image;
}

SliceStack SliceStack::of(Image image) {
  std::vector<Vec3> corners(image.size.z);
  for (std::uint32_t z = 0; z < image.size.z; ++z) corners[z] = image.to_world.point({0, 0, z + 0.5});
  return {std::move(image), std::move(corners)};
}

bool SliceStack::is_square() const {
  const std::vector<Vec3> places = places_of(*this);
  const double step = places.back().z / std::max(static_cast<double>(places.size()) - 1, 1.0);
  for (std::size_t z = 1; z < places.size(); ++z) {
    const Vec3 off = absolute({places[z].x, places[z].y, places[z].z / step - static_cast<double>(z)});
    // Positions are often rounded to a few digits, which is a twentieth of a thin slice.
    if (std::max({off.x, off.y, off.z / 10}) > kTolerance) return false;
  }
  return true;
}

Image SliceStack::square_grid() const {
  const Frame frame = slice_frame(*this);
  const std::vector<Vec3> places = places_of(*this);
  std::vector<double> gaps;
  for (std::size_t z = 1; z < places.size(); ++z) gaps.push_back(places[z].z - places[z - 1].z);
  if (gaps.empty()) gaps.push_back(std::abs(dot(image.to_world.z, frame.z)));
  if (is_square()) {
    const double step = places.size() > 1 ? places.back().z / static_cast<double>(gaps.size()) : gaps[0];
    return {image.size, frame * Frame::scaling({1, 1, step}) * Frame::translation({0, 0, -0.5}), image.type};
  }
  Bounds covered;
  for (const Vec3 place : places)
    covered.include({place, place + Vec3{1.0 * image.size.x, 1.0 * image.size.y, 0}});
  covered.low.z -= gaps.front() / 2;
  covered.high.z += gaps.back() / 2;
  // The finer of the usual steps; a lone short one, where two blocks of slices meet, does not count.
  std::ranges::sort(gaps);
  const double step = gaps[gaps.size() / 5];
  const Vec3 low{std::floor(covered.low.x + kTolerance), std::floor(covered.low.y + kTolerance),
                 covered.low.z};
  const auto count = [](double extent) {
    return static_cast<std::uint32_t>(std::clamp(std::ceil(extent - kTolerance), 1.0, 4e9));
  };
  return {
      {count(covered.high.x - low.x), count(covered.high.y - low.y), count(covered.size().z / step - 0.5)},
      frame * Frame::translation(low) * Frame::scaling({1, 1, step}),
      image.type};
}

Image squared_up(SliceStack stack, Interpolation interpolation, double outside) {
  Image grid = stack.square_grid();
  if (stack.is_square()) {
    grid.bytes = std::move(stack.image.bytes);
    return grid;
  }
  grid = Image::blank(grid.size, grid.to_world, grid.type);
  std::vector<Vec3> places(stack.corners.size());
  std::ranges::transform(stack.corners, places.begin(),
                         [inward = grid.to_world.inverse()](Vec3 corner) { return inward.point(corner); });
  const bool is_nearest = interpolation == Interpolation::nearest;
  const Index3 size = stack.image.size;
  const std::size_t pixels = std::size_t{size.x} * size.y;
  stack.image.visit([&]<class T>(std::span<const T> from) {
    tbb::parallel_for(0U, grid.size.z, [&](std::uint32_t z) {
      const auto above = static_cast<std::size_t>(
          std::ranges::upper_bound(places.begin() + 1, places.end() - 1, z + 0.5, {}, &Vec3::z) -
          places.begin());
      double upper_share =
          std::clamp((z + 0.5 - places[above - 1].z) / (places[above].z - places[above - 1].z), 0.0, 1.0);
      if (is_nearest) upper_share = std::round(upper_share);
      std::vector<float> row(grid.size.x);
      for (std::uint32_t y = 0; y < grid.size.y; ++y) {
        std::ranges::fill(row, 0.0F);
        for (const auto& [slice, share] : {std::pair{above - 1, 1 - upper_share}, {above, upper_share}}) {
          const Vec3 shift =
              is_nearest ? Vec3{std::round(places[slice].x), std::round(places[slice].y), 0} : places[slice];
          add_row(from.subspan(slice * pixels, pixels), size, shift, y, static_cast<float>(share),
                  static_cast<float>(outside), row);
        }
        std::ranges::transform(row, &grid.values<T>()[flat_index({0, y, z}, grid.size)], [](float value) {
          return static_cast<T>(std::is_integral_v<T> ? value + std::copysign(0.5F, value) : value);
        });
      }
    });
  });
  return grid;
}

Image labels_on_grid(const Image& labels, Index3 size, const Frame& to_world) {
  Image result = Image::blank(size, to_world, ValueType::uint16);
  const Frame to_labels = labels.to_world.inverse() * to_world;
  const Bounds box{{}, labels.size.as<double>() - Vec3{1e-9, 1e-9, 1e-9}};
  labels.visit([&](auto from) {
    const std::span<std::uint16_t> to = result.values<std::uint16_t>();
    tbb::parallel_for(0U, size.z, [&](std::uint32_t z) {
      for_each_index({0, 0, z}, {size.x, size.y, z + 1}, [&](Index3 voxel) {
        const Vec3 at = to_labels.point(voxel.as<double>() + Vec3{0.5, 0.5, 0.5});
        if (box.overlaps({at, at}))
          to[flat_index(voxel, size)] =
              static_cast<std::uint16_t>(from[flat_index(at.as<std::uint32_t>(), labels.size)]);
      });
    });
  });
  return result;
}

}  // namespace skiagram
