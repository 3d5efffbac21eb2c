#pragma once

#include "engine/materials/angle_table.hpp"
#include "engine/materials/attenuation_table.hpp"
#include "engine/materials/energy_grid.hpp"
#include "engine/materials/fluorescence_table.hpp"
#include "engine/materials/shell_table.hpp"

namespace skiagram {

// All that transport needs to know of a scene's materials, which are numbered as in `substances`.
struct InteractionTables {
  struct View {
    EnergyGrid::View grid;
    AttenuationTable::View attenuation;
    AngleTable::View angles;
    ShellTable::View shells;
    FluorescenceTable::View fluorescence;
  };

  // There is at least one substance, and each has data up to `highest_kev`.
  InteractionTables(const Substances& substances, double highest_kev);

  View view(Mirror& mirror) const {
    return {grid.view(mirror), attenuation.view(mirror), angles.view(mirror), shells.view(mirror),
            fluorescence.view(mirror)};
  }

  EnergyGrid grid;
  AttenuationTable attenuation;
  AngleTable angles;
  ShellTable shells;
  FluorescenceTable fluorescence;
};

}  // namespace skiagram
