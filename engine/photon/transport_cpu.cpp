#include "engine/device/for_each.hpp"
#include "engine/photon/detector/sensing.hpp"

namespace skiagram {
namespace {

template <class Needs>
void follow(const Batch& batch, std::uint32_t index) {
  Photon photon;
  History<Needs> history(batch, photon);
  history.begin(history.emit(index));
  while (photon.stage != Stage::idle) {
    if (const Detector::Hit hit = history.travel(); hit.distance != kNever) {
      if constexpr (Needs::kScanner) {
        expose(batch, history.contact(hit));
      } else {
        history.detect_ideally(hit);
      }
    }
    if (photon.stage == Stage::colliding) history.collide();
    if (photon.stage == Stage::ended) history.end();
  }
}

}  // namespace

void transport_on_cpu(const Device& cpu, const Batch& batch) {
  with_features(batch, [&]<class Needs> {
    for_each_range(cpu, batch.histories, [&](std::uint64_t first, std::uint64_t end) {
      for (std::uint64_t index = first; index < end; ++index)
        follow<Needs>(batch, static_cast<std::uint32_t>(index));
    });
  });
}

}  // namespace skiagram
