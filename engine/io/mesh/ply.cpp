#include <algorithm>
#include <cstring>
#include <map>

#include "engine/core/text.hpp"
#include "engine/image/value_type.hpp"
#include "engine/io/line_reader.hpp"
#include "engine/io/mesh/mesh_formats.hpp"

namespace skiagram {
namespace {

struct Property {
  std::string_view name;
  ValueType type;
  std::optional<ValueType> count_type;  // of a list
};

struct Element {
  std::string_view name;
  std::int64_t count;
  std::vector<Property> properties;
};

ValueType type_named(std::string_view word, const LineReader& lines) {
  using enum ValueType;
  static const std::map<std::string_view, ValueType> types{
      {"char", int8},     {"int8", int8},       {"uchar", uint8},    {"uint8", uint8},
      {"short", int16},   {"int16", int16},     {"ushort", uint16},  {"uint16", uint16},
      {"int", int32},     {"int32", int32},     {"uint", uint32},    {"uint32", uint32},
      {"float", float32}, {"float32", float32}, {"double", float64}, {"float64", float64}};
  if (!types.contains(word))
    throw lines.error(in_quotes(word) + " is not a type of PLY. Export the mesh again.");
  return types.at(word);
}

class PlyReader {
 public:
  PlyReader(const std::filesystem::path& file, std::string_view bytes) : lines_(file, bytes) {
    if (lines_.next_record() != "ply") throw lines_.error("This is not a PLY file. Check its ending.");
    for (std::string_view line = lines_.record("the header"); line != "end_header";
         line = lines_.record("end_header"))
      read_header_line(line);
    if (format_ != "ascii") rest_ = lines_.rest();
  }

  Faces read() {
    Faces mesh;
    for (const Element& element : elements_) {
      for (std::int64_t i = 0; i < element.count && !element.properties.empty(); ++i)
        read_item(element, mesh);
    }
    return mesh;
  }

 private:
  void read_header_line(std::string_view line) {
    const std::string_view keyword = take_word(line);
    const std::string_view word = take_word(line);
    if (keyword == "format") format_ = word;
    if (keyword == "element")
      elements_.push_back(
          {word, lines_.whole(lines_.numbers_in<1>(line, "a count")[0], 0, INT32_MAX, "the count"), {}});
    if (keyword != "property" || elements_.empty()) return;
    Property& property = elements_.back().properties.emplace_back();
    if (word == "list") property.count_type = type_named(take_word(line), lines_);
    property.type = type_named(word == "list" ? take_word(line) : word, lines_);
    property.name = take_word(line);
  }

  void read_item(const Element& element, Faces& mesh) {
    if (format_ == "ascii") rest_ = lines_.record("the rest of the mesh");
    Vec3 corner;
    for (const Property& property : element.properties) {
      if (!property.count_type) {
        const double value = take(property.type);
        if (property.name == "x" || property.name == "y" || property.name == "z")
          corner[property.name[0] - 'x'] = value;
        continue;
      }
      polygon_.clear();
      for (double count = take(*property.count_type); static_cast<double>(polygon_.size()) < count;) {
        const double number = take(property.type);
        polygon_.push_back(number >= 0 && number < UINT32_MAX ? static_cast<std::uint32_t>(number)
                                                              : UINT32_MAX);
      }
      if (element.name == "face" && property.name.starts_with("vertex_ind")) add_polygon(polygon_, mesh);
    }
    if (element.name == "vertex") mesh.corners.push_back(corner);
  }

  double take(ValueType type) {
    if (format_ == "ascii") {
      if (const auto number = parse_number(take_word(rest_))) return *number;
      throw lines_.error("A number is missing here. Export the mesh again.");
    }
    return with_type(type, [this](auto value) {
      if (rest_.size() < sizeof value)
        throw InputError::in_file(lines_.file(), 0,
                                  "The file ends before the mesh does. Copy or export it again.");
      std::array<char, sizeof value> bytes{};
      rest_.remove_prefix(rest_.copy(bytes.data(), bytes.size()));
      if (format_ == "binary_big_endian") std::ranges::reverse(bytes);
      std::memcpy(&value, bytes.data(), sizeof value);
      return static_cast<double>(value);
    });
  }

  LineReader lines_;
  std::string_view format_;
  std::vector<Element> elements_;
  std::string_view rest_;
  std::vector<std::uint32_t> polygon_;
};

}  // namespace

Faces parse_ply(const std::filesystem::path& file, std::string_view bytes) {
  return PlyReader(file, bytes).read();
}

}  // namespace skiagram
