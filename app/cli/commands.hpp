#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "engine/device/discovery.hpp"
#include "engine/io/study.hpp"

namespace skiagram::cli {

enum ExitStatus : std::uint8_t { kDone = 0, kFailed = 1, kBadInput = 2 };

struct Options {
  std::filesystem::path file;
  std::filesystem::path out;
  std::vector<std::string> settings;
  std::optional<std::string> histories;
  std::optional<std::string> seed;
  DeviceRequest device;
  std::string material;
  std::vector<double> energies_kev;
  std::map<std::string, std::string> source_settings;  // by key within [source]
  std::vector<std::string> filters;
  bool list = false;
  bool json = false;
};

// A command's answer in both forms; --json picks which is printed.
struct Reply {
  std::string text;
  nlohmann::ordered_json json = nlohmann::ordered_json::object();
  ExitStatus status = kDone;
};

Reply run(const Options& options);
Reply check(const Options& options);
Reply convert(const Options& options);
Reply spectrum(const Options& options);
Reply scale(const Options& options);
Reply material(const Options& options);
Reply devices(const Options& options);
Reply selftest(const Options& options);

// The file with the command line's settings applied.
Study open_with_settings(const Options& options);

// Throws InputError rather than let a file be replaced.
void refuse_existing(const std::filesystem::path& file);

// Chooses the device, and says on standard error why `auto` fell back to the CPU.
Device announce_device(const Hardware& hardware, const DeviceRequest& request, std::uint64_t bytes_needed);

nlohmann::ordered_json to_json(const Problem& problem);

}  // namespace skiagram::cli
