#include "engine/io/volume/itk_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/core/errors.hpp"
#include "engine/io/volume/voxel_bytes.hpp"

namespace skiagram {
namespace fs = std::filesystem;
namespace {

using Component = itk::IOComponentEnum;

// In the order of ValueType.
constexpr std::array kComponents{
    Component::UCHAR, Component::SHORT, Component::USHORT, Component::FLOAT,    Component::CHAR,
    Component::INT,   Component::UINT,  Component::DOUBLE, Component::LONGLONG, Component::ULONGLONG};

ValueType type_of(const itk::ImageIOBase& io, const fs::path& file) {
  Component component = io.GetComponentType();
  if (component == Component::LONG) component = Component::LONGLONG;
  if (component == Component::ULONG) component = Component::ULONGLONG;
  const auto* found = std::ranges::find(kComponents, component);
  if (found == kComponents.end() || io.GetNumberOfComponents() != 1)
    throw InputError::in_file(file, 0,
                              "Its voxels are colours, vectors or layers. Save it with one number a voxel.");
  return static_cast<ValueType>(found - kComponents.begin());
}

void select_all(itk::ImageIOBase& io) {
  itk::ImageIORegion region(io.GetNumberOfDimensions());
  for (unsigned axis = 0; axis < io.GetNumberOfDimensions(); ++axis)
    region.SetSize(axis, io.GetDimensions(axis));
  io.SetIORegion(region);
}

}  // namespace

Image read_header(itk::ImageIOBase& io, const fs::path& file) {
  InputFile{file};  // NOLINT(bugprone-unused-raii): it says why a file cannot be opened.
  itk::Object::GlobalWarningDisplayOff();
  io.SetFileName(file.string());
  try {
    io.ReadImageInformation();
  } catch (const itk::ExceptionObject&) {
    throw InputError::in_file(file, 0,
                              "The header is damaged, is not of the format that the name says, or names a "
                              "data file that is missing. Copy or export the volume again.");
  }
  Vec3 counts{1, 1, 1};
  Vec3 spacing{1, 1, 1};
  Vec3 origin;
  std::array<Vec3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  const int dimensions = static_cast<int>(io.GetNumberOfDimensions());
  for (int axis = 0; axis < dimensions; ++axis) {
    if (axis >= 3 && io.GetDimensions(axis) > 1)
      throw InputError::in_file(file, 0, "It holds several volumes. Save the one that you want by itself.");
    if (axis >= 3) continue;
    counts[axis] = static_cast<double>(io.GetDimensions(axis));
    spacing[axis] = io.GetSpacing(axis);
    origin[axis] = io.GetOrigin(axis);
    for (int i = 0; i < std::min(dimensions, 3); ++i) axes.at(axis)[i] = io.GetDirection(axis).at(i);
  }
  const ValueType type = type_of(io, file);
  return {checked_size(file, counts, static_cast<double>(bytes_each(type))),
          voxel_frame({axes[0], axes[1], axes[2], {}}, spacing, origin), type};
}

void read_values(itk::ImageIOBase& io, const fs::path& file, std::span<std::uint8_t> target) {
  try {
    select_all(io);
    io.Read(target.data());
  } catch (const itk::ExceptionObject&) {
    throw InputError::in_file(file, 0,
                              "The voxels are cut short or damaged. Copy or export the volume again.");
  }
}

void write_with(itk::ImageIOBase& io, const fs::path& file, const Image& image) {
  const Frame direction = image.direction();
  io.SetFileName(file.string());
  io.SetNumberOfDimensions(3);
  for (int axis = 0; const Vec3 along : {direction.x, direction.y, direction.z}) {
    io.SetDimensions(axis, image.size[axis]);
    io.SetSpacing(axis, image.spacing_mm()[axis]);
    io.SetOrigin(axis, image.origin_mm()[axis]);
    io.SetDirection(axis++, std::vector{along.x, along.y, along.z});
  }
  io.SetPixelType(itk::IOPixelEnum::SCALAR);
  io.SetComponentType(kComponents.at(static_cast<std::size_t>(image.type)));
  io.SetNumberOfComponents(1);
  select_all(io);
  try {
    io.Write(image.bytes.data());
  } catch (const itk::ExceptionObject&) {
    throw RunError(
        fmt::format("{}: Cannot write the volume. Check that the disk has room.", file.filename().string()));
  }
}

}  // namespace skiagram
