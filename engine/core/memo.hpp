#pragma once

#include <memory>
#include <optional>

namespace skiagram {

// Remembers the last value made, so that an edit redoes only the parts whose inputs changed.
template <class Key, class Value>
class Memo {
 public:
  template <class Make>
  std::shared_ptr<const Value> get(const Key& key, Make make) {
    if (key_ != key) {
      value_ = make();
      key_ = key;
    }
    return value_;
  }

 private:
  std::optional<Key> key_;
  std::shared_ptr<const Value> value_;
};

}  // namespace skiagram
