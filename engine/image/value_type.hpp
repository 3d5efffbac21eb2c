#pragma once

#include <cstddef>
#include <cstdint>

namespace skiagram {

// As files store a value. An image in memory has one of the first four.
enum class ValueType : std::uint8_t {
  uint8,
  int16,
  uint16,
  float32,
  int8,
  int32,
  uint32,
  float64,
  int64,
  uint64
};

// Calls visit(T{}) with the C++ type.
template <class Visit>
decltype(auto) with_type(ValueType type, Visit visit) {
  switch (type) {
    case ValueType::int16: return visit(std::int16_t{});
    case ValueType::uint16: return visit(std::uint16_t{});
    case ValueType::float32: return visit(float{});
    case ValueType::int8: return visit(std::int8_t{});
    case ValueType::int32: return visit(std::int32_t{});
    case ValueType::uint32: return visit(std::uint32_t{});
    case ValueType::float64: return visit(double{});
    case ValueType::int64: return visit(std::int64_t{});
    case ValueType::uint64: return visit(std::uint64_t{});
    default: return visit(std::uint8_t{});
  }
}

inline std::size_t bytes_each(ValueType type) {
  return with_type(type, [](auto value) { return sizeof value; });
}

}  // namespace skiagram
