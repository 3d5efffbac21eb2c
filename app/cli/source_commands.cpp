#include <fmt/format.h>

#include "app/cli/report.hpp"
#include "engine/core/text.hpp"
#include "engine/io/project_file.hpp"
#include "engine/io/staged_files.hpp"
#include "engine/io/stored_result.hpp"
#include "engine/io/table_export.hpp"
#include "engine/run/preparer.hpp"
#include "engine/run/scanner_checks.hpp"

namespace skiagram::cli {
namespace fs = std::filesystem;
namespace {

// Air is kept apart, since a measured half-value layer or output already has its metre of air.
std::optional<double> add_filters(const std::vector<std::string>& filters, Source& source) {
  std::optional<double> air_mm;
  for (const std::string& filter : filters) {
    const std::size_t colon = filter.rfind(':');
    const std::optional<double> mm =
        colon == std::string::npos ? std::nullopt : parse_number(trimmed(filter.substr(colon + 1)));
    if (!mm || *mm < 0) {
      throw InputError::at_key(
          "--filter", fmt::format("{} is not a filter. Write MATERIAL:MM with a thickness of zero or more, "
                                  "such as Al:2.5.",
                                  in_quotes(filter)));
    }
    const std::string material(trimmed(filter.substr(0, colon)));
    if (lower_case(material) == "air")
      air_mm = air_mm.value_or(0) + *mm;
    else
      source.filters_mm[material] += *mm;
  }
  return air_mm;
}

Table spectrum_table(const Spectrum& spectrum) {
  constexpr double kSteradiansPerCm2 = 1e-4;
  const double unit = spectrum.is_absolute ? kSteradiansPerCm2 : 1 / spectrum.photons();
  // A line is added to the bin that holds it, so that the rows ascend and can be read back.
  std::vector<SpectrumBin> bins;
  for (const SpectrumBin& bin : spectrum.bins) {
    if (bins.empty() || bin.low_kev >= bins.back().high_kev) bins.push_back({bin.low_kev, bin.high_kev, 0});
    bins.back().weight += bin.weight * unit;
  }
  Table table{{"low_kev", "high_kev", spectrum.is_absolute ? "photons_per_cm2_mas_at_1_m" : "photons"}};
  for (const auto& [low, high, weight] : bins) table.push_back({low, high, weight});
  return table;
}

// The keys of a project mean nothing to someone who typed options.
InputError as_option(const InputError& error) {
  Problem problem = error.problem();
  static const std::map<std::string, std::string> options{{"source.anode", "--anode"},
                                                          {"source.kv", "--kv"},
                                                          {"source.anode_angle_deg", "--anode-angle"},
                                                          {"source.quality", "--quality"},
                                                          {"source.hvl_mm_al", "--hvl"},
                                                          {"source.output_ugy_per_mas", "--output"},
                                                          {"source.filters_mm", "--filter"}};
  const auto found = options.find(problem.key.substr(problem.key.starts_with("--set ") ? 6 : 0));
  if (found != options.end()) problem.key = found->second;
  return InputError(problem);
}

Study source_study(const Options& options) {
  const bool is_study = options.file.extension() == ".toml" || options.file.extension() == ".in";
  Study study = is_study ? open_study(options.file, fs::current_path()) : Study{};
  Source& source = study.project.source;
  if (!is_study)
    source = {.field = FieldKind::pencil,
              .spectrum = options.file.empty() ? SpectrumKind::tube : SpectrumKind::file,
              .file = options.file};
  std::vector<std::string> settings = options.settings;
  if (options.source_settings.contains("quality")) source.spectrum = SpectrumKind::quality;
  for (const auto& [key, value] : options.source_settings)
    settings.push_back(fmt::format("source.{}={}", key, value));
  apply_settings(study, settings);
  study.project.exposure = {};
  study.project.run = {};
  return study;
}

}  // namespace

Reply spectrum(const Options& options) try {
  Study study = source_study(options);
  const Source& source = study.project.source;
  const bool is_in_air = !study.file.empty() || source.hvl_mm_al > 0 || source.output_ugy_per_mas > 0 ||
                         source.spectrum == SpectrumKind::quality;
  const double air_mm =
      add_filters(options.filters, study.project.source).value_or(is_in_air ? units::kMmPerM : 0);
  const std::shared_ptr<const Scene> scene = Preparer().prepare_source(study.project);
  for (const Problem& warning : scene->source->warnings())
    fmt::print(stderr, "warning: {}\n", warning.message);
  const Emitter& emitter = scene->source->emitter(0);
  Absorber air = emitter.radiation().recipe().air;
  air.mm = air_mm;
  const Spectrum spectrum = filtered(air_mm > 0 ? emitter.spectrum().refined() : emitter.spectrum(), air);
  if (!(spectrum.photons() > 1e-9 * emitter.spectrum().photons()))
    throw InputError::at_key("--filter", "That much air leaves no photons. Give its thickness in mm.");

  const BeamQuality quality = quality_of(spectrum);
  Reply reply{fmt::format("First half-value layer   {:.4g} mm Al\nSecond half-value layer  {:.4g} mm "
                          "Al\nMean energy              {:.4g} keV\n",
                          quality.hvl1_mm_al, quality.hvl2_mm_al, quality.mean_kev),
              {{"hvl1_mm_al", quality.hvl1_mm_al},
               {"hvl2_mm_al", quality.hvl2_mm_al},
               {"mean_kev", quality.mean_kev},
               {"air_kerma_ugy_per_mas", nullptr}}};
  if (spectrum.is_absolute) {
    reply.text += fmt::format("Air kerma at 1 m         {:.4g} uGy/mAs\n", quality.air_kerma_ugy_per_mas);
    reply.json["air_kerma_ugy_per_mas"] = quality.air_kerma_ugy_per_mas;
  }
  reply.text += air_mm > 0 ? fmt::format("On the central ray, through {:g} mm of air.\n", air_mm)
                           : "On the central ray, in vacuum.\n";
  if (!options.out.empty()) {
    refuse_existing(options.out);
    write_atomically(options.out, format_csv(spectrum_table(spectrum)));
    reply.text += fmt::format("Wrote {}\n", options.out.string());
    reply.json["files"] = {options.out.string()};
  }
  return reply;
} catch (const InputError& error) {
  throw as_option(error);
}

Reply scale(const Options& options) {
  const bool is_result = lower_case(options.file.extension().string()) == ".h5";
  if (!is_result && !options.out.empty())
    throw InputError::at_key("--out",
                             "Only a result can be written again. Name an .h5 file, or leave this out.");
  const std::optional<StoredResult> stored =
      is_result ? std::optional<StoredResult>(options.file) : std::nullopt;
  Study study = stored ? stored->study() : open_study(options.file, fs::current_path());
  // The run is over, so its length no longer follows the exposure.
  if (stored) study.project.run.whole_exposure = false;
  const Project before = study.project;
  apply_settings(study, options.settings);
  if (stored && needs_new_run(before, study.project))
    throw InputError::at_key(
        "--set", "That change needs a new run. Here, set only [exposure] and the sensor's gain and noise.");

  std::shared_ptr<const Scene> scene;
  try {
    scene = Preparer().prepare_source(study.project);
  } catch (const InputError& error) {
    throw InputError(study.locate(error.problem()));
  }
  for (const Problem& warning : check_scanner_set_up(*scene))
    fmt::print(stderr, "warning: {}\n", study.locate(warning).text());
  Reply reply;
  if (!scene->is_scaled())
    reply.text = "Figures are per source photon. Try --set exposure.scale=mas --set exposure.mas=10.\n";
  report_figures(exposure_figures(*scene), "exposure", reply);
  if (!stored) return reply;
  report_doses({scene->project, stored->outcome(), scene->photons(), exposure_figures(*scene)},
               scene->photons(), true, reply);
  if (options.out.empty()) return reply;
  refuse_existing(options.out);
  stored->save_copy(study.project, scene.get(), options.out);
  reply.text += fmt::format("\nWrote {}\n", options.out.string());
  reply.json["files"] = {options.out.string()};
  return reply;
}

}  // namespace skiagram::cli
