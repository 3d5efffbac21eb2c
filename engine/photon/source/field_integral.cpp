#include "engine/photon/source/field_integral.hpp"

#include <numbers>

namespace skiagram {
namespace {

// Gauss's two points in each panel of the square [-1, 1]^2.
template <class Visit>
void over_square(int panels_across, int panels_up, Visit visit) {
  const auto place = [](int point, int panels) {
    const int panel = point / 2;
    return (2 * panel + 1 + (point % 2 == 0 ? -1 : 1) * std::numbers::inv_sqrt3) / panels - 1;
  };
  for (int i = 0; i < 2 * panels_across; ++i) {
    for (int j = 0; j < 2 * panels_up; ++j)
      visit(place(i, panels_across), place(j, panels_up), 1.0 / (panels_across * panels_up));
  }
}

struct Element {
  Vec3 direction;
  double steradians;  // for each unit of the square's area
};

Element through_slopes(double u, double v, double area) {
  const double secant = length({u, 1, v});
  return {Vec3{u, 1, v} / secant, area / (secant * secant * secant)};
}

// Maps the square onto the field.
Element element_at(const ViewGeometry& view, const Surface<double>& panel, double s, double t) {
  const Slopes<double>& across = view.field_across;
  const Slopes<double>& up = view.field_up;
  if (view.aperture == Aperture::centred) {
    const double azimuth = s * view.half_width_rad;
    const double rise = up.half * std::abs(std::cos(azimuth));
    const double top = rise / std::hypot(1, rise);
    const double level = std::sqrt(1 - t * top * t * top);
    return {{level * std::sin(azimuth), level * std::cos(azimuth), t * top}, view.half_width_rad * top};
  }
  if (view.aperture == Aperture::rectangle)
    return through_slopes(across.middle + s * across.half, up.middle + t * up.half, across.half * up.half);
  if (view.aperture == Aperture::ellipse) {
    const double radius = (t + 1) / 2;
    const double angle = std::numbers::pi * s;
    return through_slopes(across.middle + across.half * radius * std::cos(angle),
                          up.middle + up.half * radius * std::sin(angle),
                          across.half * up.half * radius * std::numbers::pi / 2);
  }
  const Vec3 point = panel.point(s * panel.half_width, t * panel.half_height);
  const double facing = std::max(panel.local(normalized(point), s * panel.half_width).y, 0.0);
  return {normalized(point), panel.half_width * panel.half_height * facing / dot(point, point)};
}

}  // namespace

FieldIntegral integrate_field(const ViewGeometry& view, const Emitter& emitter) {
  const Surface<double> panel = seen_from<double>(view.tube, view.window);
  FieldIntegral sums;
  over_square(64, 12, [&](double s, double t, double area) {
    const auto [direction, steradians] = element_at(view, panel, s, t);
    sums.brightness += emitter.brightness(direction) * steradians * area;
    sums.kerma += emitter.kerma(direction) * steradians * area / std::max(std::abs(direction.y), 0.05);
  });
  const Collimator collimator = view.collimator();
  const double tried = view.aperture == Aperture::centred
                           ? 4 * view.half_width_rad * std::sin(std::atan(view.field_up.half))
                           : 4 * view.field_across.half * view.field_up.half / collimator.least_secant_cubed;
  sums.kept_share = sums.brightness / tried;
  return sums;
}

}  // namespace skiagram
