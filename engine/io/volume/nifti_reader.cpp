#include "engine/io/volume/nifti_reader.hpp"

#include <nifti1_io.h>

#include <map>

#include "engine/core/errors.hpp"
#include "engine/io/volume/voxel_bytes.hpp"

namespace skiagram {
namespace {

Frame frame_of(const nifti_image& header) {
  const mat44& matrix = header.sform_code > 0 ? header.sto_xyz : header.qto_xyz;
  const auto column = [&](int i) { return Vec3{matrix.m[0][i], matrix.m[1][i], matrix.m[2][i]}; };
  double mm = 1;
  if (header.xyz_units == NIFTI_UNITS_METER) mm = units::kMmPerM;
  if (header.xyz_units == NIFTI_UNITS_MICRON) mm = 1e-3;
  // NIfTI's axes are RAS. A file that states no orientation is taken as it lies, as ITK does.
  const double flip = header.sform_code > 0 || header.qform_code > 0 ? -mm : mm;
  return Frame::scaling({flip, flip, mm}) * Frame{column(0), column(1), column(2), column(3)} *
         Frame::translation({-0.5, -0.5, -0.5});
}

}  // namespace

Image read_nifti(const std::filesystem::path& file, const ReadWatcher& watcher) {
  using enum ValueType;
  static const std::map<int, ValueType> types{
      {DT_UINT8, uint8}, {DT_INT16, int16},  {DT_UINT16, uint16}, {DT_FLOAT32, float32},
      {DT_INT8, int8},   {DT_INT32, int32},  {DT_UINT32, uint32}, {DT_FLOAT64, float64},
      {DT_INT64, int64}, {DT_UINT64, uint64}};
  InputFile input(file, watcher);
  nifti_1_header stored{};
  const bool is_whole = input.read({reinterpret_cast<char*>(&stored), sizeof stored}) == sizeof stored;
  nifti_set_debug_level(0);
  const std::unique_ptr<nifti_image, decltype(&nifti_image_free)> header(
      is_whole && NIFTI_VERSION(stored) == 1 && NIFTI_ONEFILE(stored)
          ? nifti_convert_nhdr2nim(stored, nullptr)
          : nullptr,
      nifti_image_free);
  if (!header)
    throw InputError::in_file(
        file, 0, "This is not a NIfTI-1 file, or its header is damaged. Export it again as NIfTI-1.");
  if (!types.contains(header->datatype))
    throw InputError::in_file(file, 0,
                              "Its voxels are colours or complex numbers. Save it with one number a voxel.");
  for (int axis = 4; axis <= header->ndim; ++axis) {
    if (header->dim[axis] > 1)
      throw InputError::in_file(file, 0, "It holds several volumes. Save the one that you want by itself.");
  }

  const ValueType type = types.at(header->datatype);
  const auto count = [&](int axis) { return axis <= header->ndim ? header->dim[axis] : 1.0; };
  Image image{checked_size(file, {count(1), count(2), count(3)}, static_cast<double>(bytes_each(type))),
              frame_of(*header), type};
  input.skip(std::max<std::size_t>(header->iname_offset, sizeof stored + 4) - sizeof stored);
  image.bytes = read_voxel_bytes(input, file, image.size, bytes_each(type), false);
  const bool is_scaled = header->scl_slope != 0;
  return decoded(std::move(image), {header->byteorder != nifti_short_order(),
                                    is_scaled ? header->scl_slope : 1, is_scaled ? header->scl_inter : 0});
}

}  // namespace skiagram
