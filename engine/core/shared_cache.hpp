#pragma once

#include <map>
#include <memory>

namespace skiagram {

// Finds values again for as long as something else holds them, so it never grows beyond what is in use.
template <class Key, class Value>
class SharedCache {
 public:
  template <class Make>
  std::shared_ptr<const Value> get(const Key& key, Make make) {
    if (const auto found = entries_.find(key); found != entries_.end()) {
      if (auto value = found->second.lock()) return value;
    }
    std::erase_if(entries_, [](const auto& entry) { return entry.second.expired(); });
    std::shared_ptr<const Value> value = make();
    entries_[key] = value;
    return value;
  }

 private:
  std::map<Key, std::weak_ptr<const Value>> entries_;
};

}  // namespace skiagram
