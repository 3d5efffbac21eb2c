#include "engine/device/discovery.hpp"

#include "tests/engine/support.hpp"

namespace skiagram {
namespace {

constexpr std::uint64_t kGigabyte = 1'000'000'000;

Hardware machine(int driver, std::vector<Card> cards) {
  return {driver, "no device", cards, 8 * kGigabyte, [cards](int card) { return cards[card].memory_bytes; }};
}

TEST(Discovery, EachFaultIsNamedAndAutoFallsBackToTheCpu) {
  const std::vector<std::pair<Hardware, std::string>> faults{
      {machine(0, {}), "No NVIDIA driver is installed"},
      {machine(11040, {}), "too old: it supports CUDA 11.4"},
      {machine(12090, {}), "lists no card"},
      {machine(12090, {{"GTX 980", 4 * kGigabyte, 52}}), "compute capability 5.2"},
      {machine(12090, {{"GT 1030", kGigabyte, 61}}), "needs 2 GB and 1 GB is free"}};
  for (const auto& [hardware, cause] : faults) {
    const DeviceChoice choice = choose_device(hardware, {}, 2 * kGigabyte);
    EXPECT_FALSE(choice.device.is_cuda());
    EXPECT_THAT(choice.notice, AllOf(HasSubstr("Running on the CPU"), HasSubstr(cause)));
    EXPECT_THAT([&] { choose_device(hardware, {"cuda:0"}, 2 * kGigabyte); },
                testing::ThrowsMessage<RunError>(HasSubstr(cause)));
  }
}

TEST(Discovery, AutoPassesOverAnUnfitCardAndHonoursAPreference) {
  const Hardware hardware =
      machine(12090, {{"Old", kGigabyte, 35}, {"A", kGigabyte, 86}, {"B", kGigabyte, 86}});
  EXPECT_EQ(choose_device(hardware, {}, 1).device.name, "A");
  EXPECT_EQ(choose_device(hardware, {.preferred_card = 2}, 1).device.name, "B");
  EXPECT_FALSE(list_devices(hardware)[0].usable());
  EXPECT_EQ(list_devices(hardware).back().id, "cpu");
}

TEST(Discovery, ACardThatDoesNotExistIsBadInput) {
  const Hardware hardware = machine(12090, {{"A", kGigabyte, 86}});
  EXPECT_THAT(input_error_of([&] { choose_device(hardware, {"cuda:3"}, 1); }),
              HasSubstr("the last card is cuda:0"));
  EXPECT_THAT(input_error_of([&] { choose_device(hardware, {"gpu"}, 1); }), HasSubstr("not a device"));
}

}  // namespace
}  // namespace skiagram
