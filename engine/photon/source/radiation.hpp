#pragma once

#include <optional>

#include "engine/core/curve.hpp"
#include "engine/core/vec3.hpp"
#include "engine/photon/source/beam_quality.hpp"
#include "engine/photon/source/tube_model.hpp"
#include "engine/project/standard_qualities.hpp"

namespace skiagram {

// All that decides a source's photons, with its names and files resolved.
struct RadiationRecipe {
  struct Tube {
    Anode anode;
    double kv;  // at which the measurements below were made
    double anode_angle_deg;
    AnodeSide anode_side;

    bool operator==(const Tube&) const = default;
  };

  std::optional<Tube> tube;
  std::optional<std::size_t> quality;
  Spectrum given;  // without a tube
  std::vector<Absorber> filters;
  double hvl_mm_al = 0;
  double output_ugy_per_mas = 0;

  Bowtie bowtie;  // never of the kind "file"
  Absorber bowtie_material;
  double isocentre_mm = 0;  // from the source, for a bowtie that needs it

  Absorber aluminium;
  Absorber copper;
  Absorber water;
  Absorber air;

  bool operator==(const RadiationRecipe&) const = default;
};

// What may change from one view to the next.
struct Drive {
  double kv = 0;
  double copper_mm = 0;

  auto operator<=>(const Drive&) const = default;
};

// The photons that leave the source's filters, by direction. Directions are unit vectors in the tube's frame:
// x across, y along the central ray, z up.
class Radiation {
 public:
  // Fits the filters, the bowtie and the output to the measurements. Throws InputError.
  explicit Radiation(RadiationRecipe recipe);

  // The same tube at another voltage, unless that is 0, and behind more copper.
  Radiation driven(Drive drive) const;

  // Per steradian, and always in the same bins.
  Spectrum towards(Vec3 direction) const;

  // On the central ray, through 1 m of air.
  Spectrum at_one_metre() const;

  double take_off_deg(Vec3 direction) const;
  double bowtie_mm(double fan_deg) const { return bowtie_mm_(fan_deg); }

  // The measured output over the model's; 1 unless there are both.
  double output_ratio() const { return model_ || recipe_.given.is_absolute ? gain_ : 1; }

  const RadiationRecipe& recipe() const { return recipe_; }

 private:
  Spectrum unfiltered(Vec3 direction) const;
  void tabulate_absorbers();
  void add_filter(Absorber absorber, double mm);
  void match_hvl(const Absorber& absorber, double hvl_mm, double least_mm);
  void shape_bowtie();
  void require_photons() const;

  RadiationRecipe recipe_;
  std::optional<TubeModel> model_;
  std::vector<Absorber> filters_;
  Curve bowtie_mm_{{0}, {0}};
  double gain_ = 1;
  bool is_calibrated_ = false;
  std::vector<double> filter_depths_;  // by bin
  std::vector<double> bowtie_per_mm_;
};

}  // namespace skiagram
