#include "engine/io/dicom/ct_reader.hpp"

#include <dcmtk/dcmdata/dcfcache.h>
#include <dcmtk/dcmdata/dcxfer.h>
#include <fmt/format.h>
#include <gdcmImageReader.h>

#include <algorithm>
#include <map>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/image/resampling.hpp"
#include "engine/io/dicom/slice_order.hpp"
#include "engine/io/dicom/tags.hpp"
#include "engine/io/volume/voxel_bytes.hpp"

namespace skiagram::dicom {
namespace fs = std::filesystem;
namespace {

constexpr std::int16_t kAir = -1000;

// The stored values of one file's frames.
class Frames {
 public:
  explicit Frames(const Slice& first)
      : file_(first.file),
        frame_bytes_(std::size_t{first.layout.columns} * first.layout.rows * first.coding.bits_allocated /
                     8) {
    require_loaded(parsed_, file_);
    DcmDataset& dataset = *parsed_.getDataset();
    const std::size_t bytes = frame_bytes_ * first.frames;
    if (DcmXfer(dataset.getOriginalXfer()).usesEncapsulatedFormat()) {
      unpack(bytes);
    } else if (dataset.findAndGetElement(DCM_PixelData, pixels_).bad() || pixels_->getLength() < bytes) {
      throw failure();
    }
  }

  std::span<const std::uint8_t> frame(std::uint32_t number) {
    if (pixels_ == nullptr) return std::span(bytes_).subspan(number * frame_bytes_, frame_bytes_);
    bytes_.resize(frame_bytes_);
    if (pixels_
            ->getPartialValue(bytes_.data(), static_cast<Uint32>(number * frame_bytes_),
                              static_cast<Uint32>(frame_bytes_), &cache_)
            .bad())
      throw failure();
    return bytes_;
  }

 private:
  // DCMTK has no JPEG 2000.
  void unpack(std::size_t bytes) try {
    gdcm::Trace::WarningOff();
    gdcm::Trace::ErrorOff();
    gdcm::ImageReader reader;
    reader.SetFileName(file_.c_str());
    if (!reader.Read() || reader.GetImage().GetBufferLength() != bytes) throw failure();
    bytes_.resize(bytes);
    if (!reader.GetImage().GetBuffer(reinterpret_cast<char*>(bytes_.data()))) throw failure();
  } catch (const gdcm::Exception&) {
    throw failure();
  }

  InputError failure() const {
    return InputError::in_file(file_, 0,
                               "Its pixels are cut short, damaged or compressed in an unknown way. Export "
                               "the series again, uncompressed.");
  }

  fs::path file_;
  std::size_t frame_bytes_;
  DcmFileFormat parsed_;
  DcmFileCache cache_;
  DcmElement* pixels_ = nullptr;
  std::vector<std::uint8_t> bytes_;
};

template <class Stored>
void to_ct_numbers(const Stored* stored, const PixelCoding coding, std::span<std::int16_t> target) {
  const std::int32_t mask = (1 << coding.bits_stored) - 1;
  const std::int32_t sign = coding.is_signed ? 1 << (coding.bits_stored - 1) : 0;
  const auto first_padding = static_cast<std::int32_t>(coding.first_padding);
  const auto last_padding = static_cast<std::int32_t>(coding.last_padding);
  const auto slope = static_cast<float>(coding.slope);
  // Counted from below the least CT number, so that cutting off the fraction rounds.
  const auto offset = static_cast<float>(coding.intercept - INT16_MIN + 0.5);
  for (std::size_t i = 0; i < target.size(); ++i) {
    const std::int32_t value = ((stored[i] & mask) ^ sign) - sign;
    const auto number =
        static_cast<std::int32_t>(fast::clamp(static_cast<float>(value) * slope + offset, 0, UINT16_MAX)) +
        INT16_MIN;
    target[i] = static_cast<std::int16_t>(value >= first_padding && value <= last_padding ? kAir : number);
  }
}

void read_pixels(const std::vector<Slice>& slices, Image& image, const fs::path& folder,
                 const ReadWatcher& watcher) {
  std::map<fs::path, std::vector<std::size_t>> by_file;
  for (std::size_t z = 0; z < slices.size(); ++z) by_file[slices[z].file].push_back(z);
  const std::vector<std::pair<fs::path, std::vector<std::size_t>>> files(by_file.begin(), by_file.end());
  const std::size_t pixels = std::size_t{image.size.x} * image.size.y;
  for_each_watched(folder, files.size(), watcher, [&](std::size_t i) {
    Frames frames(slices[files[i].second.front()]);
    for (const std::size_t z : files[i].second) {
      const std::uint8_t* stored = frames.frame(slices[z].frame).data();
      const std::span<std::int16_t> target = image.values<std::int16_t>().subspan(z * pixels, pixels);
      if (slices[z].coding.bits_allocated == 8) {
        to_ct_numbers(stored, slices[z].coding, target);
      } else {
        to_ct_numbers(reinterpret_cast<const std::uint16_t*>(stored), slices[z].coding, target);
      }
    }
  });
}

Acquisition with_slices(Acquisition acquisition, const std::vector<Slice>& slices) {
  const auto place = [&](std::size_t z) {
    return slices[std::min(z, slices.size() - 1)].position.value_or(Vec3{});
  };
  for (std::size_t z = 0; const Slice& slice : slices) {
    const double mm = length(place(z + 1) - place(std::max<std::size_t>(z, 1) - 1)) + 1e-9;
    if (slice.current_ma) acquisition.currents.push_back({place(z), *slice.current_ma});
    if (slice.ctdi_vol_mgy) acquisition.doses.push_back({place(z), mm, *slice.ctdi_vol_mgy});
    ++z;
  }
  if (!acquisition.doses.empty())
    acquisition.ctdi_vol_mgy = acquisition.mean_ctdi_vol_mgy([](Vec3) { return true; });
  acquisition.heading =
      normal_of(slices.front()) * (slices.back().instance < slices.front().instance ? -1 : 1);
  return acquisition;
}

std::string resampling_note(const std::vector<Slice>& slices, const Image& grid) {
  const Vec3 travel =
      normalized(slices.back().position.value_or(Vec3{}) - slices.front().position.value_or(Vec3{}));
  const double tilt_deg =
      std::acos(std::min(dot(travel, normal_of(slices.front())), 1.0)) / units::kRadiansPerDegree;
  return fmt::format("The {} slices, {}, were resampled onto {} square layers of {:.3g} mm.", slices.size(),
                     tilt_deg > 0.05 ? fmt::format("tilted by {:.3g} degrees", tilt_deg) : "unevenly spaced",
                     grid.size.z, grid.spacing_mm().z);
}

}  // namespace

Ct read_ct(const std::vector<Series>& all, const std::string& wanted, const fs::path& path,
           const ReadWatcher& watcher) {
  const Series& series = choose_series(all, wanted, path);
  const std::vector<Slice> slices = ordered_slices(series);
  const Slice& first = slices.front();
  const SliceLayout& layout = first.layout;
  const Index3 size = checked_size(
      first.file, {1.0 * layout.columns, 1.0 * layout.rows, static_cast<double>(slices.size())}, 2);
  SliceStack stack{{size,
                    {layout.column_step,
                     layout.row_step,
                     normal_of(first) * (first.thickness_mm > 0 ? first.thickness_mm : 1),
                     {}},
                    ValueType::int16}};
  for (const Slice& slice : slices)
    stack.corners.push_back(slice.position.value_or(Vec3{}) - (layout.column_step + layout.row_step) / 2);

  Ct ct{.acquisition = with_slices(series.acquisition, slices),
        .slices = slices.size(),
        .series = name_among(all, series),
        .frame_of_reference = series.frame_of_reference};
  if (!stack.is_square()) {
    const Image grid = stack.square_grid();
    checked_size(first.file, grid.size.as<double>(), 4);
    ct.notes.push_back(resampling_note(slices, grid));
  }
  if (!series.value_unit.empty() && !lower_case(series.value_unit).starts_with("hu"))
    ct.doubts.push_back(
        fmt::format("The series gives the unit of its values as {}. Check that they are CT numbers.",
                    in_quotes(series.value_unit)));
  // Proves the first file before the memory for all is touched.
  Frames{first};  // NOLINT(bugprone-unused-raii)
  stack.image = Image::blank(size, stack.image.to_world, ValueType::int16);
  read_pixels(slices, stack.image, path, watcher);
  ct.image = squared_up(std::move(stack), Interpolation::linear, kAir);
  return ct;
}

}  // namespace skiagram::dicom
