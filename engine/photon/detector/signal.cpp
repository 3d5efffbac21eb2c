#include "engine/photon/detector/signal.hpp"

#include "engine/photon/detector/spread.hpp"

namespace skiagram {

namespace {

Buffer<float> gathered(const Buffer<float>& halves, std::uint32_t count, std::uint32_t stride, float sigma) {
  const auto reach = static_cast<std::int32_t>(Spread::kReach * sigma) + 1;
  std::vector<float> weights;
  for (std::int32_t half = -2 * reach; half < 2 * reach + 2; ++half)
    weights.push_back(Spread((static_cast<float>(half) + 0.5F) / 2, sigma).share(0));
  const Buffer<float> on_device(halves.device(), weights);
  Buffer<float> wholes(halves.device(), halves.size() / 2);
  for_each(halves.device(), wholes.size(),
           GatherNoise{count, stride, on_device.data(), reach, halves.data(), wholes.data()});
  return wholes;
}

Buffer<float> quantum_noise(const Device& device, const Electronics& e, RawImage raw) {
  const std::uint32_t parts = e.blur_columns > 0 ? 2 : 1;
  Buffer<float> noise(device, std::uint64_t{e.columns} * e.rows * parts * parts);
  for_each(device, noise.size(), SampleQuantumNoise{e, raw, parts, noise.data()});
  if (parts == 1) return noise;
  return gathered(gathered(noise, e.columns, 1, e.blur_columns), e.rows, e.columns, e.blur_rows);
}

}  // namespace

Electronics electronics_of(const Scene& scene, std::uint32_t view, std::uint32_t layer) {
  const Project& project = scene.project;
  const Sensor& sensor = project.sensor;
  const ViewGeometry pose = view_geometry(project, view);
  const bool is_noisy = scene.is_scaled() && project.exposure.noise;
  const bool has_gain = sensor.has_gain() && sensor.gain_per_kev > 0;
  const double blur_mm = sensor.kind == SensorKind::integrating ? sensor.blur_mm / units::kSigmasPerFwhm : 0;
  return {.columns = pose.columns,
          .rows = pose.rows,
          .seed = static_cast<std::uint64_t>(project.run.seed),
          .view = view,
          .layer = layer,
          .photons_mm2 = scene.photons({view, view + 1}) * pose.pixel_area_mm2(),
          .gain = has_gain ? sensor.gain_per_kev : 1,
          .noise = has_gain && is_noisy ? sensor.noise_electrons : 0,
          .adds_quantum_noise = is_noisy,
          .blur_columns = static_cast<float>(blur_mm / pose.column_mm()),
          .blur_rows = static_cast<float>(blur_mm / pose.row_mm()),
          .correction = project.detector.correction};
}

std::string signal_unit(const Sensor& sensor) {
  if (sensor.kind == SensorKind::counting) return "counts";
  return sensor.has_gain() && sensor.gain_per_kev > 0 ? "electrons" : "keV";
}

std::string raw_unit(const Sensor& sensor) {
  return sensor.kind == SensorKind::counting ? "counts/mm2" : "keV/mm2";
}

std::string image_unit(const Project& project, ImageQuantity quantity) {
  switch (quantity) {
    case ImageQuantity::relative_error: return "relative standard error";
    case ImageQuantity::over_primary: return "scatter / primary";
    case ImageQuantity::corrected:
      return project.detector.correction == Correction::log ? "-ln(signal / air)" : "signal / air";
    case ImageQuantity::signal:
    case ImageQuantity::air:
      return signal_unit(project.sensor) +
             (project.exposure.scale == ExposureScale::photon ? " per photon" : "");
    default: return raw_unit(project.sensor) + " per photon";
  }
}

void develop_signal(const Device& device, const Electronics& electronics, RawImage raw,
                    ImageQuantity quantity, Buffer<float>& values) {
  const std::uint64_t pixels = std::uint64_t{electronics.columns} * electronics.rows;
  const bool is_noisy =
      electronics.adds_quantum_noise && raw.variance != nullptr && quantity != ImageQuantity::air;
  const Buffer<float> noise = is_noisy ? quantum_noise(device, electronics, raw) : Buffer<float>();
  values.reset(device, pixels);
  for_each(device, pixels, DevelopSignal{electronics, raw, noise.data(), quantity, values.data()});
}

}  // namespace skiagram
