#include "engine/run/read_back.hpp"

#include <fmt/format.h>

#include "engine/core/errors.hpp"
#include "engine/device/for_each.hpp"
#include "engine/run/probes.hpp"

namespace skiagram {

std::vector<MassAttenuation> read_back_attenuation(const Device& device,
                                                   const std::shared_ptr<const Substance>& substance,
                                                   const std::vector<double>& energies_kev) {
  std::vector<float> energies;
  for (const double kev : energies_kev) {
    const bool has_data = kev >= substance->lowest_kev() && kev <= substance->highest_kev();
    if (!has_data) {
      throw InputError::at_key(
          "--energy", fmt::format("There are no data at {:g} keV. Give energies from {:g} to {:g} keV.", kev,
                                  substance->lowest_kev(), substance->highest_kev()));
    }
    energies.push_back(static_cast<float>(kev));
  }
  const InteractionTables tables({substance}, substance->highest_kev());
  Mirror mirror(device);
  const Buffer<MassAttenuation> readings(device, energies.size());
  for_each(device, energies.size(), AttenuationProbe{tables.view(mirror), mirror(energies), readings.data()});
  return readings.download();
}

}  // namespace skiagram
