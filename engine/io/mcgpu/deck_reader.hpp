#pragma once

#include "engine/core/units.hpp"
#include "engine/core/vec3.hpp"
#include "engine/io/line_reader.hpp"
#include "engine/io/study.hpp"

namespace skiagram::mcgpu {

template <std::size_t kCount>
std::array<double, kCount> in_mm(std::array<double, kCount> cm) {
  for (double& length : cm) length *= units::kMmPerCm;
  return cm;
}

// The lines and sections that the decks of versions 1.3 and 1.5b share. `key` is the project's field that a
// line becomes, and `what` says in an error what the line should give.
class DeckReader {
 public:
  DeckReader(std::string_view text, const std::filesystem::path& file, std::filesystem::path working_folder);

 protected:
  void section(std::string_view title, std::string_view version);
  void mark(const std::string& key) { study_.lines[key] = lines_.line_number(); }
  void warn(std::size_t line, std::string message);

  template <std::size_t kCount>
  std::array<double, kCount> numbers(const std::string& key, std::string_view what) {
    const auto values = lines_.numbers<kCount>(what);
    mark(key);
    return values;
  }

  double length_mm(const std::string& key, std::string_view what) { return in_mm(numbers<1>(key, what))[0]; }
  std::int64_t whole(const std::string& key, double low, double high, std::string_view what);
  bool yes_or_no(std::string_view what);
  std::filesystem::path input_file(std::string_view record);

  void read_configuration();
  void read_spectrum_and_pose();
  void read_panel();
  void read_isocentre();
  void read_dose();
  Body& read_phantom_file();
  void place_phantom(Vec3 corner_mm, Index3 size, Vec3 spacing_mm);
  Material& add_material(std::string_view record);
  Study finish();

  LineReader lines_;
  Project project_;
  DeckRequests requests_;

 private:
  std::filesystem::path working_folder_;
  Study study_;
  std::array<std::size_t, 3> region_lines_{};
};

Study parse_victre_deck(std::string_view text, const std::filesystem::path& file,
                        const std::filesystem::path& working_folder);

}  // namespace skiagram::mcgpu
