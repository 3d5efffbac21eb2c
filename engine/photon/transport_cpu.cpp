#include "engine/device/for_each.hpp"
#include "engine/photon/history.hpp"

namespace skiagram {

void transport_on_cpu(const Device& cpu, const Batch& batch) {
  with_features(batch, [&]<class Needs> {
    for_each_range(cpu, batch.histories, [&](std::uint64_t first, std::uint64_t end) {
      Photon photon;
      History<Needs> history(batch, photon);
      for (std::uint64_t index = first; index < end; ++index) history.run(static_cast<std::uint32_t>(index));
    });
  });
}

}  // namespace skiagram
