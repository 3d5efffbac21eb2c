#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "engine/device/buffer.hpp"

namespace skiagram {

// Makes host tables readable on a device. A card gets copies, which live as long as the mirror; the CPU
// reads the originals.
class Mirror {
 public:
  explicit Mirror(Device device = {}) : device_(std::move(device)) {}

  template <class T>
  const T* operator()(const std::vector<T>& table) {
    bytes_ += table.size() * sizeof(T);
    const auto [entry, is_new] = copies_.try_emplace(table.data());
    if (!device_.is_cuda()) return table.data();
    if (is_new) {
      entry->second = Allocation(device_, table.size() * sizeof(T));
      entry->second.write(table.data());
    }
    return static_cast<const T*>(entry->second.data());
  }

  // For a card only, which gets what `make` returns in place of the table.
  template <class T, class Make>
  const T* recoded(const std::vector<T>& table, Make make) {
    const auto [entry, is_new] = copies_.try_emplace(table.data());
    if (is_new) entry->second = make(device_);
    return static_cast<const T*>(entry->second.data());
  }

  bool copies() const { return device_.is_cuda(); }

  // Frees all copies but those of the tables that `other` has seen.
  void keep_only(const Mirror& other) {
    std::erase_if(copies_, [&other](const auto& entry) { return !other.copies_.contains(entry.first); });
    own_.clear();
  }

  // For a table that is made for this device, because it points into other mirrored tables.
  template <class T>
  const T* own(const std::vector<T>& table) {
    Allocation& copy = own_.emplace_back(device_, table.size() * sizeof(T));
    copy.write(table.data());
    return static_cast<const T*>(copy.data());
  }

  std::uint64_t bytes() const { return bytes_; }

 private:
  Device device_;
  std::map<const void*, Allocation> copies_;  // by their originals
  std::vector<Allocation> own_;
  std::uint64_t bytes_ = 0;
};

// Keeps one immutable part of a scene on a device, and copies again only when the part is replaced.
template <class Part>
class Resident {
 public:
  const Part::View& on(const Device& device, const std::shared_ptr<const Part>& part) {
    if (part != part_) {
      // The old part is still alive, so a table at the same address is the same table, such as the voxels
      // of a body that has only moved.
      Mirror needed;
      part->view(needed);
      if (!part_) mirror_ = Mirror(device);
      mirror_.keep_only(needed);
      part_.reset();
      view_ = part->view(mirror_);
      part_ = part;
    }
    return view_;
  }

 private:
  std::shared_ptr<const Part> part_;
  Mirror mirror_;
  Part::View view_{};
};

}  // namespace skiagram
