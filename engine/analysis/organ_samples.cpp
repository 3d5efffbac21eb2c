#include "engine/analysis/organ_samples.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

#include "engine/analysis/masses.hpp"
#include "engine/core/random.hpp"

namespace skiagram {
namespace {

constexpr std::size_t kSamplesInAll = 1 << 19;

struct LitField {
  ViewGeometry view;
  Frame to_tube;

  // A cheap test, which passes all that the field lights.
  bool may_light(const Bounds& box) const {
    const Bounds seen = box.mapped(to_tube);
    if (seen.high.y <= 0 || seen.low.y <= 0) return seen.high.y > 0;
    const auto meets = [&](Slopes<double> field, int axis) {
      return std::min(seen.low[axis] / seen.low.y, seen.low[axis] / seen.high.y) <= field.high() &&
             std::max(seen.high[axis] / seen.low.y, seen.high[axis] / seen.high.y) >= field.low();
    };
    return meets(view.field_up, 2) && meets(view.field_across, 0);
  }

  bool lights(Vec3 point) const {
    const Vec3 seen = to_tube.point(point);
    return std::abs(seen.z - view.field_up.middle * seen.y) <= view.field_up.half * seen.y &&
           view.lights(point);
  }
};

// Beyond a few thousand, a scan's poses add nothing.
std::vector<LitField> beams_of(const Project& project) {
  const ViewRange range = view_range(project.scan);
  std::vector<LitField> beams;
  for (std::uint32_t view = range.first; view < range.end; view += range.count() / 20'000 | 1U) {
    for (const Pose& pose : exposure_poses(project, view))
      beams.push_back({view_geometry(project, pose), pose.tube.inverse()});
  }
  return beams;
}

bool is_hidden(const Geometry& geometry, std::uint32_t number, Vec3 point) {
  const std::uint32_t found = geometry.find(point).piece;
  return found > number && found != CellGrid::kNoPiece;
}

}  // namespace

OrganSamples::OrganSamples(const Scene& scene)
    : origin_(scene.geometry->bounds().centre()),
      sets_(body_sets(scene.inventory)),
      by_region_(scene.inventory.regions.size()),
      is_cut_(by_region_.size()) {
  const std::vector<Piece>& pieces = scene.geometry->layout().pieces;
  const std::size_t count =
      std::clamp<std::size_t>(kSamplesInAll / std::max(by_region_.size(), pieces.size()), 64, 1 << 15);
  std::vector<Found> found(pieces.size());
  tbb::parallel_for(0U, static_cast<std::uint32_t>(pieces.size()), [&](std::uint32_t number) {
    found[number] = pieces[number].volume ? sample_voxels(*scene.geometry, number, count)
                                          : sample_solid(*scene.geometry, number, count);
  });
  for (std::size_t number = 0; number < pieces.size(); ++number) {
    for (const auto& [region, sample] : found[number]) by_region_[region].push_back(sample);
    if (scene.project.bodies[scene.inventory.body_of_piece[number]].shape == BodyShape::ct)
      note_cut_organs(pieces[number]);
  }
}

OrganSamples::Found OrganSamples::sample_solid(const Geometry& geometry, std::uint32_t number,
                                               std::size_t count) const {
  const Piece& piece = geometry.layout().pieces[number];
  Found found;
  std::uint32_t tried = 0;
  for (; found.size() < count && tried < 8 * count; ++tried) {
    const Vec3 at = quasi_random_point(tried).as<double>() * 2 - Vec3{1, 1, 1};
    const Vec3 point = piece.to_world.point(at);
    if (piece.holds(at) && !is_hidden(geometry, number, point))
      found.push_back({piece.matter[0].region, {(point - origin_).as<float>(), 0, piece.matter[0].density}});
  }
  for (auto& [region, sample] : found)
    sample.mm3 = static_cast<float>(8 * std::abs(piece.to_world.determinant()) / tried);
  return found;
}

OrganSamples::Found OrganSamples::sample_voxels(const Geometry& geometry, std::uint32_t number,
                                                std::size_t count) const {
  const Piece& piece = geometry.layout().pieces[number];
  const VoxelVolume& volume = *piece.volume;
  std::vector<double> voxels(by_region_.size());
  for (std::size_t code = 0; code < piece.matter.size(); ++code)
    voxels[piece.matter[code].region] += static_cast<double>(volume.palette[code].voxels);
  // Samples a voxel, in units of 2^-32.
  std::vector<std::uint64_t> rates;
  rates.reserve(piece.matter.size());
  for (const Matter matter : piece.matter)
    rates.push_back(
        matter.region == Matter::kSurroundings
            ? 0
            : static_cast<std::uint64_t>(0x1p32 * static_cast<double>(count) / voxels[matter.region]));

  const Frame to_world = piece.voxels_to_world();
  const bool is_covered = is_overlapped(geometry.layout().pieces, number);
  const std::uint64_t layer = std::uint64_t{volume.size.x} * volume.size.y;
  std::vector<Found> layers(volume.size.z);
  tbb::parallel_for(0U, volume.size.z, [&, codes = volume.codes()](std::uint32_t z) {
    for (std::uint64_t voxel = z * layer; voxel < (z + 1) * layer; ++voxel) {
      const std::uint32_t code = codes[voxel];
      // Multiples of the golden ratio round the rate without bias, and evenly.
      for (std::uint64_t left = (rates[code] + (voxel * 0x9E3779B97F4A7C15U >> 32)) >> 32; left > 0; --left) {
        const Vec3 point = to_world.point(
            grid_index(voxel, volume.size).as<double>() +
            quasi_random_point(static_cast<std::uint32_t>(layers[z].size() + z * layer)).as<double>());
        const double mm3 = is_covered && is_hidden(geometry, number, point)
                               ? 0
                               : std::abs(to_world.determinant()) * 0x1p32 / static_cast<double>(rates[code]);
        layers[z].push_back(
            {piece.matter[code].region,
             {(point - origin_).as<float>(), static_cast<float>(mm3), piece.matter[code].density}});
      }
    }
  });
  Found found;
  for (const Found& part : layers)
    std::ranges::copy_if(part, std::back_inserter(found),
                         [](const auto& entry) { return entry.second.mm3 > 0; });
  return found;
}

void OrganSamples::note_cut_organs(const Piece& piece) {
  constexpr float kDenseTissue = 0.5F;  // noisy air never reaches it
  const VoxelVolume& volume = *piece.volume;
  for (int face = 0; face < 6; ++face) {
    Index3 first;
    Index3 end = volume.size;
    first[face / 2] = face % 2 == 0 ? 0 : end[face / 2] - 1;
    end[face / 2] = first[face / 2] + 1;
    for_each_index(first, end, [&](Index3 voxel) {
      const std::uint32_t code = volume.codes()[flat_index(voxel, volume.size)];
      if (volume.palette[code].label > 0 || piece.matter[code].density > kDenseTissue)
        is_cut_[piece.matter[code].region] = true;
    });
  }
}

std::vector<double> OrganSamples::covered_shares(const Project& project) const {
  const std::vector<LitField> beams = beams_of(project);
  const std::size_t most = std::clamp<std::size_t>((1 << 16) / by_region_.size(), 64, 4096);
  std::vector<double> shares(by_region_.size());
  tbb::parallel_for(std::size_t{0}, by_region_.size(), [&](std::size_t region) {
    const std::vector<Sample>& samples = by_region_[region];
    Bounds bounds;
    for (const Sample& sample : samples)
      bounds.include({origin_ + sample.point.as<double>(), origin_ + sample.point.as<double>()});
    std::vector<const LitField*> near;
    for (const LitField& beam : beams) {
      if (!samples.empty() && beam.may_light(bounds)) near.push_back(&beam);
    }
    double mass = 0;
    double lit = 0;
    for (std::size_t i = 0; i < samples.size() && !near.empty(); i += samples.size() / most | 1U) {
      const Vec3 point = origin_ + samples[i].point.as<double>();
      const auto beam = std::ranges::find_if(near, [&](const LitField* b) { return b->lights(point); });
      const double weight = double{samples[i].mm3} * samples[i].density;
      mass += weight;
      if (beam == near.end()) continue;
      lit += weight;
      // The next sample is likely to be in the same beam, or in one soon after.
      std::ranges::rotate(near, beam);
    }
    shares[region] = mass > 0 ? lit / mass : 0;
  });
  return shares;
}

// Gas is left out, since it takes so few deposits that its dose is mostly noise.
std::vector<float> OrganSamples::histogram_of(const RegionSet& set, const EstimateGrid& mgy,
                                              const Frame& to_voxels) const {
  std::vector<std::pair<float, float>> doses;
  double inside = 0;
  double outside = 0;
  for (const std::uint32_t region : set.regions) {
    for (const Sample& sample : by_region_[region]) {
      if (sample.density < kSolidDensity) continue;
      const Index3 voxel = floor_indices(to_voxels.point(origin_ + sample.point.as<double>()).as<float>());
      (within(voxel, mgy.size) ? inside : outside) += sample.mm3;
      if (within(voxel, mgy.size)) doses.emplace_back(mgy.means[flat_index(voxel, mgy.size)], sample.mm3);
    }
  }
  if (doses.empty() || outside > 0.005 * inside) return {};
  std::ranges::sort(doses, std::greater{});
  std::vector<float> histogram;
  double volume = 0;
  for (const auto& [dose, mm3] : doses) {
    volume += mm3;
    while (histogram.size() + 1 < DoseRow::kHistogramPoints &&
           volume >= inside * static_cast<double>(histogram.size()) / (DoseRow::kHistogramPoints - 1))
      histogram.push_back(dose);
  }
  histogram.resize(DoseRow::kHistogramPoints, doses.back().first);
  return histogram;
}

void OrganSamples::describe(DoseTable& table, std::span<const double> covered_shares, const EstimateGrid& mgy,
                            const Frame& to_world) const {
  std::vector<double> masses;
  masses.reserve(by_region_.size());
  for (const std::vector<Sample>& samples : by_region_)
    masses.push_back(std::transform_reduce(samples.begin(), samples.end(), 0.0, std::plus{},
                                           [](const Sample& s) { return double{s.mm3} * s.density; }));
  tbb::parallel_for(std::size_t{0}, sets_.size(), [&, to_voxels = to_world.inverse()](std::size_t number) {
    DoseRow& row = table.bodies.at(number);
    double mass = 0;
    double lit = 0;
    for (const std::uint32_t region : sets_[number].regions) {
      mass += masses[region];
      lit += masses[region] * covered_shares[region];
      row.is_cut = row.is_cut || is_cut_[region];
    }
    if (mass > 0) row.covered = lit / mass;
    row.histogram_mgy = histogram_of(sets_[number], mgy, to_voxels);
  });
}

}  // namespace skiagram
