#include "engine/core/errors.hpp"

#include <fmt/format.h>

namespace skiagram {

std::string Problem::text() const {
  std::string place;
  if (!file.empty()) place = line > 0 ? fmt::format("{}:{}: ", file.string(), line) : file.string() + ": ";
  if (!key.empty()) place += key + ": ";
  return place + message;
}

}  // namespace skiagram
