#include "engine/io/dicom/slice_order.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"

namespace skiagram::dicom {
namespace {

std::string name_of(const Slice& slice) {
  return (slice.frames > 1 ? fmt::format("frame {} of ", slice.frame + 1) : "") +
         in_quotes(slice.file.filename().string());
}

void require_readable(const Slice& slice) {
  const SliceLayout& layout = slice.layout;
  const double area = length(cross(layout.column_step, layout.row_step));
  if (!slice.position ||
      !(area > 1e-10 && area > 0.9999 * length(layout.column_step) * length(layout.row_step)) ||
      layout.columns * layout.rows == 0)
    throw InputError::in_file(
        slice.file, 0,
        "It lacks a valid position, orientation or pixel spacing. Export the original series again.");
  const PixelCoding& coding = slice.coding;
  if ((coding.bits_allocated != 8 && coding.bits_allocated != 16) || coding.bits_stored == 0 ||
      coding.bits_stored > coding.bits_allocated)
    throw InputError::in_file(slice.file, 0,
                              "Its pixels are not grey values of 8 or 16 bits. Choose the original series.");
}

void require_alike(const Slice& slice, const Slice& usual) {
  const SliceLayout& a = slice.layout;
  const SliceLayout& b = usual.layout;
  if (a.columns == b.columns && a.rows == b.rows &&
      length(a.column_step - b.column_step) + length(a.row_step - b.row_step) < 1e-3 * length(b.row_step))
    return;
  throw InputError::in_file(slice.file, 0,
                            fmt::format("It differs from {} in size, spacing or orientation, so two stacks "
                                        "are mixed in one series. Put each in a folder of its own.",
                                        name_of(usual)));
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return values[(values.size() - 1) / 2];
}

// Uneven steps are allowed, so a gap counts as a missing slice only if it is out of line with the steps on
// both sides and the slices do not cover it, or if the slices' numbers skip there.
void require_complete(const std::vector<Slice>& slices, const std::vector<double>& gaps) {
  std::vector<double> skips;
  skips.reserve(gaps.size());
  for (std::size_t i = 0; i < gaps.size(); ++i)
    skips.push_back(std::abs(slices[i + 1].instance.value_or(0) - slices[i].instance.value_or(0)));
  const double usual_skip = median_of(skips);
  const double usual_gap = median_of(gaps);
  const bool numbers_are_ordered = std::ranges::is_sorted(slices, {}, &Slice::instance) ||
                                   std::ranges::is_sorted(slices, std::greater{}, &Slice::instance);
  for (std::size_t i = 0; i < gaps.size(); ++i) {
    const double before = gaps[i > 0 ? i - 1 : 1];
    const double after = gaps[i + 1 < gaps.size() ? i + 1 : i - 1];
    const bool is_covered = slices[i].thickness_mm + slices[i + 1].thickness_mm > 1.8 * gaps[i];
    const bool is_unlike = std::abs(gaps[i] / before - 1) > 0.1 && std::abs(gaps[i] / after - 1) > 0.1;
    const bool is_wide = gaps[i] > 1.5 * std::max(before, after);
    const bool skips_a_number = numbers_are_ordered && skips[i] > usual_skip;
    if (!(is_wide && !is_covered) && !(skips_a_number && (is_unlike || gaps[i] > 1.5 * usual_gap))) continue;
    throw InputError::in_file(
        slices[i].file, 0,
        fmt::format("A slice is missing between {} and {}, which are {:.4g} mm apart where their neighbours "
                    "are {:.4g} mm. Copy or export the whole series again.",
                    name_of(slices[i]), name_of(slices[i + 1]), gaps[i], std::min(before, after)));
  }
}

}  // namespace

std::vector<Slice> ordered_slices(const Series& series) {
  if (!series.damaged.empty())
    throw InputError::in_file(series.damaged.front(), 0,
                              "This DICOM file is cut short or damaged. Copy or export it again.");
  std::vector<Slice> slices = series.slices;
  std::ranges::for_each(slices, require_readable);
  for (const Slice& slice : slices) require_alike(slice, slices[slices.size() / 2]);

  const auto depth = [normal = normal_of(slices.front())](const Slice& slice) {
    return dot(slice.position.value_or(Vec3{}), normal);
  };
  std::ranges::stable_sort(slices, {}, depth);
  std::vector<double> gaps;
  for (std::size_t i = 1; i < slices.size(); ++i) {
    gaps.push_back(depth(slices[i]) - depth(slices[i - 1]));
    if (gaps.back() > 0.01 * length(slices[i].layout.row_step)) continue;
    throw InputError::in_file(
        slices[i].file, 0,
        fmt::format(
            "A slice is repeated: {} lies where {} does. Remove the copy, or keep one phase in the folder.",
            name_of(slices[i]), name_of(slices[i - 1])));
  }
  if (gaps.size() > 1) require_complete(slices, gaps);
  return slices;
}

}  // namespace skiagram::dicom
