#include "engine/analysis/patient_size.hpp"

#include <tbb/parallel_for.h>

#include <map>
#include <numbers>
#include <numeric>

#include "engine/analysis/patient_outline.hpp"
#include "engine/materials/element_mixture.hpp"

namespace skiagram {
namespace {

constexpr std::uint32_t kSide = 256;
constexpr std::uint32_t kMostPlaces = 64;

// Attenuation over water's: a CT's own numbers, and otherwise that at the beam's mean energy.
class WaterEquivalence {
 public:
  WaterEquivalence(const Scene& scene, std::size_t body)
      : scene_(&scene), body_(body), piece_(&scene.piece_of(body)) {
    if (scene.project.bodies[body].shape == BodyShape::ct) to_ct_ = piece_->voxels_to_world().inverse();
    const double kev = scene.source->emitter(0).spectrum().mean_kev();
    const double water = ElementMixture(compound_from_formula("H2O").value_or(Compound{}).composition)
                             .attenuation(kev)
                             .total();
    for (const auto& substance : scene.substances)
      per_density_.push_back(substance->attenuation(kev).total() / water);
  }

  bool is_ct() const { return to_ct_.has_value(); }

  double operator()(Vec3 point) const {
    const auto [piece, matter] = scene_->geometry->find(point);
    if (matter.region == Matter::kSurroundings || scene_->inventory.body_of_piece[piece] != body_) return 0;
    if (!to_ct_) return matter.density * per_density_[matter.material];
    return std::max(1 + piece_->volume->kind_at(to_ct_->point(point)).ct_number / 1000.0, 0.0);
  }

 private:
  const Scene* scene_;
  std::size_t body_;
  const Piece* piece_;
  std::optional<Frame> to_ct_;
  std::vector<double> per_density_;
};

// `plane` maps the unit square to the world.
double diameter_in(const Frame& plane, const WaterEquivalence& water_at) {
  SliceMask mask{kSide, kSide, {length(plane.x) / kSide, length(plane.y) / kSide}, {}};
  std::vector<double> values;
  for_each_index({}, {kSide, kSide, 1}, [&](Index3 at) {
    values.push_back(water_at(plane.point({(at.x + 0.5) / kSide, (at.y + 0.5) / kSide, 0})));
    mask.pixels.push_back(values.back() > kSkinLevel ? 1 : 0);
  });
  mask = outline_of(std::move(mask), water_at.is_ct());
  // The skin's blur reaches a little beyond its half level.
  mask.spread(1, 1);
  const double mm2 = std::inner_product(values.begin(), values.end(), mask.pixels.begin(), 0.0) *
                     mask.pixel_mm[0] * mask.pixel_mm[1];
  return 2 * std::sqrt(mm2 / std::numbers::pi);
}

}  // namespace

double PatientSize::mean_diameter_mm() const {
  return std::reduce(diameters_mm.begin(), diameters_mm.end()) / static_cast<double>(diameters_mm.size());
}

double PatientSize::ssde_factor(CtdiPhantom phantom) const {
  // In the order of the phantoms: a factor, and its fall for each cm.
  constexpr std::array<std::pair<double, double>, 3> kFits{
      {{3.704369, 0.03671937}, {1.9852, 0.0486}, {1.874799, 0.03871313}}};
  const auto [factor, per_cm] = kFits.at(static_cast<std::size_t>(phantom));
  double sum = 0;
  for (std::size_t i = 0; i < shares.size(); ++i)
    sum += shares[i] * factor * std::exp(-per_cm * diameters_mm[i] / units::kMmPerCm);
  return sum / std::reduce(shares.begin(), shares.end());
}

PatientSize patient_size(const Scene& scene) {
  const Project& project = scene.project;
  const std::optional<std::size_t> body = patient_of(project);
  if (!body ||
      !(project.scan.turns() || (project.scan.path == ScanPath::single && project.scan.blur_deg == 360)))
    return {};
  const Vec3 axis = normalized(to_vec3(project.scan.axis));
  const Vec3 across = normalized(cross(std::abs(axis.y) < 0.9 ? Vec3{0, 1, 0} : Vec3{1, 0, 0}, axis));
  const Frame scanner{across, cross(axis, across), axis, {}};
  Bounds box;
  for (std::size_t piece = 0; const std::uint32_t owner : scene.inventory.body_of_piece) {
    const Piece& part = scene.geometry->layout().pieces[piece++];
    if (owner == *body) box.include(bounds_of(part.shape, scanner.inverse() * part.to_world));
  }

  // The views that lie in each stretch of the travel: their places summed, their number, and their charge.
  const auto [low, high] = table_travel_mm(project);
  std::map<long, Vec3> stretches;
  for (std::uint32_t view = 0; view < view_count(project.scan); ++view) {
    const double place = dot(pose_of(project, view).tube.origin, axis);
    if (place < box.low.z || place > box.high.z) continue;
    Vec3& sums = stretches[std::lround(kMostPlaces * (place - low) / std::max(high - low, 1e-3))];
    sums = sums + Vec3{place, 1, scene.source->charge_share(view)};
  }
  std::vector<Vec3> places;
  places.reserve(stretches.size());
  for (const auto& [number, sums] : stretches) places.push_back(sums);
  std::vector<double> diameters(places.size());
  tbb::parallel_for(
      std::size_t{0}, places.size(), [&, water_at = WaterEquivalence(scene, *body)](std::size_t i) {
        diameters[i] =
            diameter_in(scanner * Frame::translation({box.low.x, box.low.y, places[i].x / places[i].y}) *
                            Frame::scaling(box.size()),
                        water_at);
      });
  PatientSize size;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (diameters[i] == 0) continue;
    size.diameters_mm.push_back(diameters[i]);
    size.shares.push_back(places[i].z);
  }
  return size;
}

}  // namespace skiagram
