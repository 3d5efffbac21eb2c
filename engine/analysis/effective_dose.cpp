#include "engine/analysis/effective_dose.hpp"

#include <algorithm>
#include <map>

namespace skiagram {
namespace {

using Organs = std::vector<std::uint32_t>;

struct Tissue {
  const char* name;
  double weight;
  Organs organs;
};

// The weights of ICRP 103, and the organs that ICRP 110 gives each tissue. The thirteen of the remainder
// share one weight. A phantom lacks the other sex's organs.
std::vector<Tissue> soft_tissues(Sex sex) {
  constexpr double kRemainder = 0.12 / 13;
  return {{"Colon", 0.12, {76, 78, 80, 82, 84, 86}},
          {"Lungs", 0.12, {96, 97, 98, 99}},
          {"Stomach", 0.12, {72}},
          {"Breasts", 0.12, {62, 63, 64, 65}},
          {"Gonads", 0.08, {111, 112, 129, 130}},
          {"Bladder", 0.04, {137}},
          {"Oesophagus", 0.04, {110}},
          {"Liver", 0.04, {95}},
          {"Thyroid", 0.04, {132}},
          {"Brain", 0.01, {61}},
          {"Salivary glands", 0.01, {120, 121}},
          {"Skin", 0.01, {122, 123, 124, 125}},
          {"Adrenals", kRemainder, {1, 2}},
          {"Extrathoracic region", kRemainder, {3, 4}},
          {"Gall bladder", kRemainder, {70}},
          {"Heart", kRemainder, {87}},
          {"Kidneys", kRemainder, {89, 90, 91, 92, 93, 94}},
          {"Lymph nodes", kRemainder, {100, 101, 102, 103, 104, 105}},
          {"Muscle", kRemainder, {106, 107, 108, 109}},
          {"Oral mucosa", kRemainder, {5, 6}},
          {"Pancreas", kRemainder, {113}},
          {sex == Sex::male ? "Prostate" : "Uterus", kRemainder, {115, 139}},
          {"Small intestine", kRemainder, {74}},
          {"Spleen", kRemainder, {127}},
          {"Thymus", kRemainder, {131}}};
}

struct Endosteum {
  std::uint32_t organ;
  std::array<double, 2> grams;  // male and female
};

// In each spongiosa and medullary cavity. They are approximate, and sum to ICRP 110's 544.4 and 407.5 g.
constexpr std::array<Endosteum, 25> kEndosteum{
    {{14, {9.41, 7.16}},   {15, {0.19, 0.14}},   {17, {11.25, 8.32}}, {18, {0.25, 0.19}},
     {20, {16.31, 12.03}}, {21, {0.09, 0.07}},   {23, {12.5, 7.1}},   {25, {2.5, 1.9}},
     {27, {83.4, 64.2}},   {29, {43.34, 33.53}}, {30, {0.86, 0.67}},  {32, {47.83, 23.67}},
     {33, {0.67, 0.33}},   {35, {87.38, 79.91}}, {36, {5.02, 4.59}},  {38, {42.2, 24.4}},
     {40, {2, 1.6}},       {42, {51.7, 39.7}},   {44, {29.8, 22.9}},  {46, {9.8, 7.6}},
     {48, {11.5, 8.8}},    {50, {26.9, 20.6}},   {52, {23.4, 18}},    {54, {20.6, 15.8}},
     {56, {5.5, 4.3}}}};

// A tissue's dose is a weighted sum of the regions' energies, so that errors add with their correlations.
class TissueWeigher {
 public:
  TissueWeigher(const Piece& piece, const RegionEnergies& energies, std::span<const double> masses)
      : energies_(&energies), masses_(masses) {
    for (std::size_t code = 0; const VoxelVolume::Kind& kind : piece.volume->palette) {
      const std::uint32_t region = piece.matter[code++].region;
      if (kind.voxels > 0 && masses[region] > 0) region_of_[kind.label] = region;
    }
  }

  double grams_of(std::uint32_t organ) const {
    return region_of_.contains(organ) ? masses_[region_of_.at(organ)] : 0;
  }

  // Each organ holds this much of the tissue, which gets the organ's mean dose.
  TissueDose add(const char* name, double weight, const std::map<std::uint32_t, double>& grams) {
    double all_grams = 0;
    for (const auto& [organ, part] : grams) all_grams += grams_of(organ) > 0 ? part : 0;
    std::vector<RegionEnergies::Term> terms;
    for (const auto& [organ, part] : grams) {
      if (grams_of(organ) == 0 || part == 0) continue;
      terms.push_back({region_of_.at(organ), part / all_grams * units::kMgyPerKevPerGram / grams_of(organ)});
      weighted_.push_back({terms.back().region, terms.back().weight * weight});
    }
    return {name, weight, energies_->weighted(terms)};
  }

  Estimate weighted_sum() const { return energies_->weighted(weighted_); }

 private:
  const RegionEnergies* energies_;
  std::span<const double> masses_;
  std::map<std::uint32_t, std::uint32_t> region_of_;
  std::vector<RegionEnergies::Term> weighted_;
};

}  // namespace

std::optional<TissueDoses> tissue_doses(const Scene& scene, const RegionEnergies& energies,
                                        std::span<const double> masses) {
  const auto found = std::ranges::find_if(scene.loaded, [](const auto& body) { return body && body->adult; });
  if (found == scene.loaded.end()) return std::nullopt;
  const ReferenceAdult adult = (*found)->adult.value_or(ReferenceAdult{});
  TissueWeigher weigher(scene.piece_of(static_cast<std::size_t>(found - scene.loaded.begin())), energies,
                        masses);

  // Both take the dose of the spongiosa that holds them, as in ICRP 116.
  std::map<std::uint32_t, double> marrow;
  std::map<std::uint32_t, double> endosteum;
  for (const auto& [organ, share] : adult.red_marrow) marrow[organ] = share * weigher.grams_of(organ);
  for (const auto& [organ, grams] : kEndosteum)
    endosteum[organ] = grams.at(static_cast<std::size_t>(adult.sex));
  TissueDoses doses{adult.sex,
                    {weigher.add("Red marrow", 0.12, marrow), weigher.add("Bone surface", 0.01, endosteum)}};
  for (const Tissue& tissue : soft_tissues(adult.sex)) {
    std::map<std::uint32_t, double> grams;
    for (const std::uint32_t organ : tissue.organs) grams[organ] = weigher.grams_of(organ);
    doses.tissues.push_back(weigher.add(tissue.name, tissue.weight, grams));
  }
  std::ranges::stable_sort(doses.tissues, std::greater{}, &TissueDose::weight);
  doses.weighted_msv = weigher.weighted_sum();
  return doses;
}

}  // namespace skiagram
