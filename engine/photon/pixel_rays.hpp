#pragma once

#include "engine/photon/batch.hpp"
#include "engine/photon/detector/mean_response.hpp"

namespace skiagram {

// A ray from the focal spot towards a pixel, in the tube's frame.
struct PixelRay {
  Vec3f spot;
  Vec3f direction;
  float length = 0;
  float phase = 0;
  Vec3f incidence;  // in the panel's local axes
  float x = 0;      // on the panel
  float y = 0;
  double steradians_per_mm2 = 0;  // the ray's weight; 0 if it is no use
};

// Samples such rays so that their weights average to the solid angle that lights a pixel, over its area.
struct PixelRaySampler {
  Beam beam;
  Surface<float> still_panel;
  Motion slip;     // of the detector against the tube, in the tube's frame
  bool is_square;  // the panel is flat, still and unturned there
  Detector detector;
  SignalShift shift;

  SKIAGRAM_HD PixelRay sample(Index3 pixel, Random& random) const {
    PixelRay ray{.spot = beam.spot.sample(random), .phase = beam.motion.sample_phase(random)};
    const Surface<float> panel = panel_at(ray.phase);
    Chord across = side(pixel.x, detector.columns, panel.half_width);
    Chord up = side(pixel.y, detector.rows, panel.half_height);
    if (shift.site_count > 0) spread(panel, ray.spot, across, up, random);
    if (across.entry >= across.exit || up.entry >= up.exit) return {};

    Chord u{INFINITY, -INFINITY};
    Chord v{INFINITY, -INFINITY};
    for (std::uint32_t corner = 0; corner < 4; ++corner) {
      const Vec3f line =
          panel.point((corner & 1U) != 0 ? across.exit : across.entry, corner > 1 ? up.exit : up.entry) -
          ray.spot;
      if (line.y <= 0) return {};
      u = {fast::min(line.x / line.y, u.entry), fast::max(line.x / line.y, u.exit)};
      v = {fast::min(line.z / line.y, v.entry), fast::max(line.z / line.y, v.exit)};
    }
    const Collimator& field = beam.collimator;
    const bool is_covered = u.entry >= field.across.low() && u.exit <= field.across.high() &&
                            v.entry >= field.up.low() && v.exit <= field.up.high();
    const double steradians = is_covered ? anywhere_on(panel, across, up, ray, random)
                                         : within_field(panel, across, up, u, v, ray, random);
    if (steradians <= 0 ||
        !field.admits(ray.direction.x / ray.direction.y, ray.direction.z / ray.direction.y))
      return {};
    ray.steradians_per_mm2 = steradians * detector.columns_per_mm * detector.rows_per_mm;
    return ray;
  }

 private:
  SKIAGRAM_HD static Chord side(std::uint32_t index, std::uint32_t count, float half_size) {
    const float pitch = 2 * half_size / static_cast<float>(count);
    const float steps = static_cast<float>(index) - 0.5F * static_cast<float>(count);
    return {steps * pitch, (steps + 1) * pitch};
  }

  SKIAGRAM_HD static float within(Chord span, Random& random) {
    return span.entry + (span.exit - span.entry) * random.uniform();
  }

  SKIAGRAM_HD Surface<float> panel_at(float phase) const {
    Surface<float> panel = still_panel;
    if (slip.half_turns == 0) return panel;
    Vec3f unused;
    slip.carry(-phase, panel.centre, panel.normal);
    slip.carry(-phase, unused, panel.across);
    slip.carry(-phase, unused, panel.up);
    return panel;
  }

  // The sensor moves signal from where a photon enters, so the pixel takes it from a patch that is shifted
  // back.
  SKIAGRAM_HD void spread(const Surface<float>& panel, Vec3f spot, Chord& across, Chord& up,
                          Random& random) const {
    const std::array<float, 2> by =
        shift.sample(panel.local(panel.point(across.entry, up.entry) - spot, across.entry), random);
    const auto moved_back = [](Chord span, float mm, float half_size) {
      return Chord{fast::max(span.entry - mm, -half_size), fast::min(span.exit - mm, half_size)};
    };
    across = moved_back(across, by[0], panel.half_width);
    up = moved_back(up, by[1], panel.half_height);
  }

  SKIAGRAM_HD static double anywhere_on(const Surface<float>& panel, Chord across, Chord up, PixelRay& ray,
                                        Random& random) {
    ray.x = within(across, random);
    ray.y = within(up, random);
    const Vec3f line = panel.point(ray.x, ray.y) - ray.spot;
    ray.length = std::sqrt(dot(line, line));
    ray.direction = line / ray.length;
    ray.incidence = panel.local(ray.direction, ray.x);
    return double{across.exit - across.entry} * (up.exit - up.entry) * ray.incidence.y / dot(line, line);
  }

  // For a pixel on the field's edge, or one that holds all of a pencil beam.
  SKIAGRAM_HD double within_field(const Surface<float>& panel, Chord across, Chord up, Chord u, Chord v,
                                  PixelRay& ray, Random& random) const {
    // Measured from the field's middle, which keeps the width of a pencil that is off the axis.
    const auto lit = [this](Chord span, Slopes<float> field) {
      const float margin = is_square ? 0 : 1e-3F * (span.exit - span.entry);
      return Chord{fast::max(span.entry - margin - field.middle, -field.half),
                   fast::min(span.exit + margin - field.middle, field.half)};
    };
    u = lit(u, beam.collimator.across);
    v = lit(v, beam.collimator.up);
    if (u.entry >= u.exit || v.entry >= v.exit) return 0;
    const Vec3f line{beam.collimator.across.middle + within(u, random), 1,
                     beam.collimator.up.middle + within(v, random)};
    const float cos = fast::inverse_sqrt(dot(line, line));
    ray.direction = line * cos;
    const Surface<float>::Meeting meeting = panel.meet(ray.spot, ray.direction);
    const bool hits =
        meeting.x >= across.entry && meeting.x < across.exit && meeting.y >= up.entry && meeting.y < up.exit;
    if (meeting.distance == kNever || (!hits && !is_square)) return 0;
    ray.x = meeting.x;
    ray.y = meeting.y;
    ray.length = meeting.distance;
    ray.incidence = panel.local(ray.direction, ray.x);
    return double{u.exit - u.entry} * (v.exit - v.entry) * (cos * cos * cos);
  }
};

}  // namespace skiagram
