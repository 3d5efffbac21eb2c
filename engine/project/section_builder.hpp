#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <type_traits>

#include "engine/core/text.hpp"
#include "engine/project/field.hpp"

namespace skiagram {

inline constexpr Range kPosition{-1e5, 1e5};
inline constexpr Range kLength{1e-4, 1e5};
inline constexpr Range kTurn{-360, 360};
inline constexpr Range kDensity{0, 30};
inline constexpr double kLongestSide = 65535;

// Binds the members of a struct to fields; the member's type picks the field's.
class SectionBuilder {
 public:
  using Text = std::string_view;

  SectionBuilder(Text table, Text help, int index = -1)
      : section_{.table = table, .index = index, .help = help, .fields = {}} {}

  Section finish() { return std::move(section_); }

  Field& add(Text key, bool& member, Text help) { return plain(key, member, FieldType::flag, help); }
  Field& add(Text key, std::string& member, Text help) { return plain(key, member, FieldType::text, help); }
  Field& material(Text key, std::string& member, Text help) {
    return plain(key, member, FieldType::material, help);
  }
  Field& names(Text key, Names& member, Text help) { return plain(key, member, FieldType::names, help); }
  Field& materials(Text key, Names& member, Text help) {
    return plain(key, member, FieldType::materials, help);
  }

  Field& add(Text key, std::int64_t& member, Range range, Text help) {
    return plain(key, member, FieldType::integer, help, range);
  }
  Field& add(Text key, double& member, Range range, Text help) {
    return plain(key, member, FieldType::number, help, range);
  }
  Field& add(Text key, Numbers& member, Range range, Text help) {
    return plain(key, member, FieldType::numbers, help, range);
  }
  Field& add(Text key, Fractions& member, Range range, Text help) {
    return plain(key, member, FieldType::fractions, help, range);
  }

  Field& add(Text key, std::filesystem::path& member, Text help) {
    Field& field = append(key, FieldType::path, help, {});
    field.get = [&member] { return member.string(); };
    field.set = [&member](const Value& value) { member = std::get<std::string>(value); };
    return field;
  }

  template <class T, std::size_t kCount>
  Field& add(Text key, std::array<T, kCount>& member, Range range, Text help) {
    Field& field = append(key, std::is_integral_v<T> ? FieldType::integers : FieldType::numbers, help, range);
    field.count = kCount;
    field.get = [&member] { return Numbers(member.begin(), member.end()); };
    field.set = [&member](const Value& value) {
      std::ranges::transform(std::get<Numbers>(value), member.begin(),
                             [](double x) { return static_cast<T>(x); });
    };
    return field;
  }

  // The names follow the order of the enumerators.
  template <class Enum>
  Field& choice(Text key, Enum& member, const Names& names, Text help) {
    Field& field = append(key, FieldType::choice, help, {});
    field.choices = names;
    field.get = [&member, names] { return names.at(static_cast<std::size_t>(member)); };
    field.set = [&member, names](const Value& value) {
      member = static_cast<Enum>(
          std::ranges::find(names, lower_case(std::get<std::string>(value)), lower_case) - names.begin());
    };
    return field;
  }

 private:
  Field& append(Text key, FieldType type, Text help, Range range) {
    Field& field = section_.fields.emplace_back();
    field.key = key;
    field.type = type;
    field.help = help;
    field.range = range;
    return field;
  }

  template <class T>
  Field& plain(Text key, T& member, FieldType type, Text help, Range range = {}) {
    Field& field = append(key, type, help, range);
    field.get = [&member] { return member; };
    field.set = [&member](const Value& value) { member = std::get<T>(value); };
    return field;
  }

  Section section_;
};

}  // namespace skiagram
