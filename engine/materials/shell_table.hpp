#pragma once

#include <cstdint>
#include <vector>

#include "engine/core/alias_table.hpp"
#include "engine/materials/attenuation_table.hpp"

namespace skiagram {

// Picks the electron that a photon scatters from.
class ShellTable {
 public:
  struct alignas(8) Shell {
    float binding_kev;
    float inverse_profile;  // 1 / J(0), in m c
  };

  struct View {
    const AliasSlot* slots;
    const Shell* shells;
    std::uint32_t shells_per_material;  // padded with empty shells

    SKIAGRAM_HD Shell sample(std::uint32_t material, std::uint32_t word) const {
      const std::uint32_t first = material * shells_per_material;
      return fast::load(shells + (first + sample_alias(slots + first, shells_per_material, word)));
    }
  };

  explicit ShellTable(const Substances& substances);

  View view(Mirror& mirror) const { return {mirror(slots_), mirror(shells_), shells_per_material_}; }

 private:
  std::uint32_t shells_per_material_ = 0;
  std::vector<AliasSlot> slots_;
  std::vector<Shell> shells_;
};

}  // namespace skiagram
