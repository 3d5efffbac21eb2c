#pragma once

#include <cstdint>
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
    if (!device_.is_cuda()) return table.data();
    Allocation& copy = copies_.emplace_back(device_, table.size() * sizeof(T));
    copy.write(table.data());
    return static_cast<const T*>(copy.data());
  }

  // For a table that is made for this device, because it points into other mirrored tables.
  template <class T>
  const T* own(const std::vector<T>& table) {
    Allocation& copy = copies_.emplace_back(device_, table.size() * sizeof(T));
    copy.write(table.data());
    return static_cast<const T*>(copy.data());
  }

  std::uint64_t bytes() const { return bytes_; }

 private:
  Device device_;
  std::vector<Allocation> copies_;
  std::uint64_t bytes_ = 0;
};

// Keeps one immutable part of a scene on a device, and copies again only when the part is replaced.
template <class Part>
class Resident {
 public:
  const typename Part::View& on(const Device& device, const std::shared_ptr<const Part>& part) {
    if (part != part_) {
      part_.reset();
      mirror_ = Mirror(device);
      view_ = part->view(mirror_);
      part_ = part;
    }
    return view_;
  }

 private:
  std::shared_ptr<const Part> part_;
  Mirror mirror_;
  typename Part::View view_{};
};

}  // namespace skiagram
