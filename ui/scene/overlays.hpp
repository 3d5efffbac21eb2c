#pragma once

#include <vector>

#include "engine/project/project.hpp"
#include "ui/model/snapshot.hpp"
#include "ui/scene/body_meshes.hpp"

namespace skiagram::ui {

// The skin map if there is one, and otherwise isodose surfaces of a smoothed copy of the dose. In the world.
std::vector<Surface> isodose_surfaces(const DoseSnapshot& dose);

QColor isodose_colour(double share);

struct TrackStyle {
  const char* name;
  QColor colour;
};

// By ImageClass, and last where a photon was absorbed.
inline constexpr std::array<TrackStyle, 5> kTrackStyles{{{"from the source", {245, 185, 66}},
                                                         {"after Compton", {90, 215, 140}},
                                                         {"after Rayleigh", {96, 176, 250}},
                                                         {"fluorescence", {215, 130, 250}},
                                                         {"absorbed", {250, 90, 100}}}};

// Lines for a few dozen photons.
std::vector<Surface> track_surfaces(const std::shared_ptr<const Scene>& scene, std::uint32_t view_number);

// As shares of the reference dose.
inline constexpr std::array<double, 3> kIsodoseShares{0.1, 0.25, 0.5};

}  // namespace skiagram::ui
