#include "engine/io/mcgpu/voxel_file.hpp"

#include <fmt/format.h>

#include "engine/image/image_voxels.hpp"
#include "engine/io/volume/image_reader.hpp"
#include "tests/engine/support.hpp"

namespace skiagram {
namespace {

std::string header(const char* counts) {
  return fmt::format(
      "[SECTION VOXELS HEADER v.2008-04-13]\n{} voxels\n0.1 0.2 0.3\n1\n2\n1\n[END OF VXH SECTION]\n",
      counts);
}

// A million voxels, which span many of the pieces that are parsed in parallel.
template <class Density>
void expect_read_back(Density density_of, std::size_t bytes_per_voxel, double tolerance) {
  std::string text = header("100 100 100");
  for (int i = 0; i < 1'000'000; ++i)
    text += fmt::format("{} {}\r\n{}", 1 + i % 3, density_of(i), i % 100 == 99 ? "\r\n# row\r\n" : "");
  const ScratchFolder folder;
  const VoxelVolume volume = mcgpu::read_voxels(folder.write("v.vox", text));
  ASSERT_EQ(volume.bytes.size(), bytes_per_voxel * 1'000'000);
  EXPECT_EQ(volume.spacing_mm, (Vec3{1, 2, 3}));
  for (int i = 0; i < 1'000'000; ++i) {
    const VoxelVolume::Kind& kind = volume.palette[volume.codes()[i]];
    ASSERT_EQ(kind.label, i % 3);
    ASSERT_NEAR(kind.density / density_of(i), 1, tolerance);
  }
}

TEST(VoxelFile, FewKindsTakeOneByte) {
  expect_read_back([](int i) { return 1.0F + static_cast<float>(i % 7); }, 1, 0);
}
TEST(VoxelFile, ThousandsOfKindsStayExact) {
  expect_read_back([](int i) { return 1 + static_cast<float>(i % 4001) / 1000; }, 2, 0);
}
TEST(VoxelFile, MoreAreRoundedWithinAFifthOfAPercent) {
  expect_read_back([](int i) { return 0.001F + static_cast<float>(i) * 1e-5F; }, 2, 0.002);
}

TEST(VoxelFile, ErrorsNameTheLine) {
  const ScratchFolder folder;
  const auto error_in = [&](const std::string& text) {
    return input_error_of([&] { mcgpu::read_voxels(folder.write("v.vox", text)); });
  };
  std::string many = header("100 100 100");
  for (int i = 0; i < 500'000; ++i) many += "1 1.0\r\n";
  EXPECT_THAT(error_in(many + "1 1,05\r\n"),
              AllOf(HasSubstr("v.vox:500008:"), HasSubstr("a point for decimals")));
  EXPECT_THAT(error_in(many), HasSubstr("ends after 500000 of its 1000000 voxels"));
  EXPECT_THAT(error_in(header("1 1 1") + "0 1.0\n"), HasSubstr("v.vox:8: 0 is not allowed"));
  EXPECT_THAT(error_in(header("1 1 1") + "1 -1\n"), HasSubstr("A density of -1"));
  EXPECT_THAT(error_in(header("60000 60000 60000")), HasSubstr("of memory and this machine has"));
  EXPECT_THAT(error_in("1 1.0\n"), HasSubstr("[SECTION VOXELS"));
}

TEST(RawLabels, MustMatchTheStatedSize) {
  const ScratchFolder folder;
  const auto file = folder.write("l.raw", std::string("\0\1\1\2\2\2", 6));
  EXPECT_EQ(label_volume(read_raw_image(file, {{3, 2, 1}})).palette[2].voxels, 3);
  EXPECT_THAT(input_error_of([&] { read_raw_image(file, {{3, 2, 2}}); }),
              HasSubstr("take 12 bytes, but the file holds 6"));
  EXPECT_THAT(input_error_of([&] { read_raw_image(file, {{2, 2, 1}}); }), HasSubstr("holds more"));
}

}  // namespace
}  // namespace skiagram
