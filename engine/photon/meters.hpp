#pragma once

#include "engine/geometry/ray_trace.hpp"
#include "engine/materials/interaction_tables.hpp"
#include "engine/photon/image_class.hpp"
#include "engine/project/project.hpp"
#include "engine/tally/fixed_point.hpp"

namespace skiagram {

// From the unit shape. A plane's normal is the unit shape's z, and 1 mm long.
Frame meter_frame(const Meter& meter);
Shape meter_shape(const Meter& meter);

// A project's meters as transport sees them. Fluence is track length over volume, or crossings over area and
// cosine; kerma weighs it by energy.
class Meters {
 public:
  static constexpr std::uint32_t kGroupCount = 64;
  static constexpr float kKermaUnitMgyMm2 = 5e-7F;  // what a full score stands for

  // A meter's counters within a group. The spectra follow, primary first.
  enum Slot : std::uint8_t { primary_kerma, scatter_kerma, deposit, first_bin };

  struct alignas(16) Ball {
    Vec3f centre;
    float squared_radius;
  };

  struct alignas(16) Record {
    FrameF to_local;
    std::uint32_t first_counter;
    std::uint32_t bins;
    float bins_per_kev;
    float longest_mm;  // of a chord; 0 for a plane
    Shape shape;
  };

  struct View {
    const Ball* balls;  // round each, to pass over most of them quickly
    const Record* records;
    const AttenuationTable::Line* kerma;  // by energy bin
    std::uint32_t count;
    bool reach_outside;  // of the box round the bodies
    std::uint32_t counters_per_group;
    Counter* counters;

    struct Flight {
      Vec3f origin;
      Vec3f direction;
      float length;
      float kev;
      std::uint32_t bin;
      ImageClass image_class;
    };

    // False if it crossed none.
    SKIAGRAM_HD bool score_flight(const Flight& flight, std::uint32_t group, float dither) const {
      bool crossed = false;
      for (std::uint32_t i = 0; i < count; ++i) {
        const Ball ball = fast::load(balls + i);
        const Vec3f to_centre = ball.centre - flight.origin;
        const Vec3f miss =
            to_centre - flight.direction * fast::clamp(dot(to_centre, flight.direction), 0, flight.length);
        if (dot(miss, miss) > ball.squared_radius) continue;
        const Record& record = records[i];
        const float share = fluence_share(record, flight);
        if (share <= 0) continue;
        crossed = true;
        const std::uint32_t scattered = flight.image_class == ImageClass::primary ? 0 : 1;
        Counter* own = counters_of(record, group);
        add_score(own + primary_kerma + scattered, share * fast::load(kerma + flight.bin)(flight.kev),
                  dither);
        const std::uint32_t bin =
            fast::clamped_index(flight.kev * record.bins_per_kev * (1 - 4e-7F), record.bins);
        add_score(own + (first_bin + scattered * record.bins + bin), share, dither);
      }
      return crossed;
    }

    SKIAGRAM_HD void score_deposit(Vec3f point, float share, std::uint32_t group, float dither) const {
      for (std::uint32_t i = 0; i < count; ++i) {
        const Ball ball = fast::load(balls + i);
        if (dot(point - ball.centre, point - ball.centre) > ball.squared_radius) continue;
        const Record& record = records[i];
        if (record.longest_mm > 0 && contains(record.shape, record.to_local.point(point)))
          add_score(counters_of(record, group) + deposit, share, dither);
      }
    }

   private:
    SKIAGRAM_HD Counter* counters_of(const Record& record, std::uint32_t group) const {
      return counters + (std::size_t{group % kGroupCount} * counters_per_group + record.first_counter);
    }

    SKIAGRAM_HD static float fluence_share(const Record& record, const Flight& flight) {
      const Vec3f origin = record.to_local.point(flight.origin);
      const Vec3f direction = record.to_local.vector(flight.direction);
      if (record.longest_mm > 0) {
        Chord chord{0, flight.length};
        chord.clip(record.shape, origin, direction);
        return (chord.exit - chord.entry) / record.longest_mm;
      }
      const float distance = -origin.z / direction.z;
      const Vec3f point = origin + direction * distance;
      if (!(distance > kTouchMm && distance <= flight.length + kTouchMm) ||
          !contains(record.shape, Vec3f{point.x, point.y, 0}))
        return 0;
      // Grazing photons take the mean cosine of their band, which keeps the variance finite.
      return 1 / (std::abs(direction.z) < 0.1F ? 0.05F : std::abs(direction.z));
    }
  };

  // A plane counts as this much nearer, so that one on the detector or on a body's face is crossed just once.
  static constexpr float kTouchMm = 1e-3F;

  Meters(const std::vector<Meter>& meters, const Geometry& geometry, const EnergyGrid& grid,
         double highest_kev);

  const std::vector<Record>& records() const { return records_; }
  std::uint32_t counters_per_group() const { return counters_per_group_; }

  View view(Mirror& mirror) const {
    return {mirror(balls_), mirror(records_),    mirror(kerma_), static_cast<std::uint32_t>(records_.size()),
            reach_outside_, counters_per_group_, nullptr};
  }

 private:
  std::vector<Ball> balls_;
  std::vector<Record> records_;
  std::vector<AttenuationTable::Line> kerma_;
  bool reach_outside_ = false;
  std::uint32_t counters_per_group_ = 0;
};

}  // namespace skiagram
