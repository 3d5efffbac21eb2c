#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <future>

#include "app/cli/commands.hpp"
#include "app/cli/progress_bar.hpp"
#include "app/cli/report.hpp"
#include "engine/core/text.hpp"
#include "engine/io/hdf5_result.hpp"
#include "engine/io/mcgpu/deck_output.hpp"
#include "engine/io/mcgpu/dose_output.hpp"
#include "engine/run/exposure.hpp"
#include "engine/run/preparer.hpp"
#include "engine/run/scene_checks.hpp"

namespace skiagram::cli {
namespace fs = std::filesystem;
namespace {

constexpr double kBatchSeconds = 0.1;

// A signal handler can reach nothing else.
volatile std::sig_atomic_t interrupted = 0;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

void stop_on_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // A signal that is ignored, as under nohup, stays so.
    if (std::signal(signal, [](int) { interrupted = 1; }) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

// Starting CUDA takes a while, so it happens while the files are read.
std::future<Hardware> start_hardware(const DeviceRequest& request) {
  return std::async(std::launch::async, [request] {
    if (request.name == "cpu") return Hardware{};
    Hardware hardware = discover_hardware();
    choose_device(hardware, request, 0);
    return hardware;
  });
}

// Without --out, an earlier result is never replaced.
fs::path fresh_folder(const std::string& name) {
  fs::path folder = name + "-results";
  for (int number = 2; fs::exists(folder); ++number) folder = fmt::format("{}-results-{}", name, number);
  return folder;
}

void refuse_overwriting_inputs(const Study& study, const DeckRequests& names) {
  const Project& project = study.project;
  std::vector<fs::path> inputs{study.file, project.source.file, project.bodies[0].file};
  for (const Material& material : project.materials) inputs.push_back(material.mcgpu_file);
  std::error_code ignored;
  for (const fs::path& output : {names.image_file, names.dose_file}) {
    if (std::ranges::any_of(inputs,
                            [&](const fs::path& input) { return fs::equivalent(input, output, ignored); })) {
      throw InputError::at_key(
          "", fmt::format("The output {} is one of the deck's own inputs. Give it another name.",
                          in_quotes(output.string())));
    }
  }
  if (fs::weakly_canonical(names.image_file) == fs::weakly_canonical(names.dose_file)) {
    throw InputError::at_key("", "The image and the dose have the same file name. Give them different ones.");
  }
}

std::unique_ptr<ResultWriter> writer_for(const Study& study, const Scene& scene, const fs::path& out) {
  const std::string name = study.file.stem().string();
  if (!study.deck)
    return hdf5_result_writer(scene, (out.empty() ? fresh_folder(name) : out) / (name + ".h5"), true);
  DeckRequests names = *study.deck;
  if (names.dose_file.empty()) names.dose_file = name + "_dose.dat";
  if (!out.empty()) {
    names.image_file = out / names.image_file.filename();
    names.dose_file = out / names.dose_file.filename();
  }
  refuse_overwriting_inputs(study, names);
  return mcgpu::deck_output_writer(scene, names);
}

Reply summary(const Study& study, const PhotonSolver& solver, Outcome outcome,
              const std::vector<fs::path>& files) {
  const Scene& scene = solver.scene();
  const Device& device = solver.device();
  const Progress progress = outcome.progress;
  const char* mode = study.project.detector.image_mode == ImageMode::exposure ? "exposure" : "expected";
  Reply reply;
  reply.json = {{"histories", progress.histories},
                {"transport_seconds", progress.transport_seconds},
                {"histories_per_second", progress.histories_per_second()},
                {"device", device.id()},
                {"device_name", device.name},
                {"image_mode", mode},
                {"views", progress.views},
                {"error_percent", 100 * outcome.relative_error}};
  if (device.ledger) reply.json["device_memory_bytes"] = device.ledger->peak_bytes.load();
  reply.text = fmt::format(
      "{} photons in {} on {}: {} a second. Image mode: {}. Mean {} error {:.3g} %.\n",
      format_count(static_cast<double>(progress.histories)), format_duration(progress.transport_seconds),
      device.name, format_count(progress.histories_per_second()), mode,
      study.project.run.error_of == ErrorTarget::image ? "pixel" : "voxel", 100 * outcome.relative_error);
  const auto mas =
      equivalent_mas(*scene.source, view_range(scene.project.scan), static_cast<double>(progress.histories));
  if (mas && study.project.detector.image_mode == ImageMode::exposure) {
    reply.json["equivalent_mas"] = *mas;
    reply.text += fmt::format("The image has the quantum noise of {:.3g} mAs.\n", *mas);
  }
  const std::string by_material =
      study.deck && outcome.table
          ? mcgpu::material_dose_report(*study.deck, study.project, *outcome.table, solver.dose().histories())
          : "";
  outcome.dose_mgy = {};
  const FinishedStudy finished(scene.project, std::move(outcome), scene.photons(), exposure_figures(scene));
  report_figures(finished.exposure, "exposure", reply);
  report_doses(finished, scene.photons(), !study.deck, reply);
  reply.text += by_material;
  reply.text += "\n";
  list_files(files, reply);
  return reply;
}

Reply simulate(const Study& study, const Options& options) {
  DeviceRequest request = options.device;
  if (study.deck) request.preferred_card = study.deck->card;
  std::future<Hardware> hardware = start_hardware(request);

  const std::shared_ptr<const Scene> scene = Preparer().prepare(study.project);
  require_memory(*scene, host_memory_bytes());
  std::vector<Problem> warnings = study.warnings;
  for (const Problem& warning : check_set_up(*scene)) warnings.push_back(study.locate(warning));
  for (const Problem& warning : warnings) fmt::print(stderr, "warning: {}\n", warning.text());
  PhotonSolver solver(announce_device(hardware.get(), request, PhotonSolver::bytes_needed(*scene)));
  solver.load(scene);

  stop_on_signals();
  const std::unique_ptr<ResultWriter> writer = writer_for(study, *scene, options.out);
  Run run(solver);
  std::string still_view_report;
  for (ProgressBar bar; !run.finished(); bar.update(run)) {
    run.advance(kBatchSeconds);
    if (interrupted != 0) throw RunError("The run was interrupted, and nothing was written.");
    if (!run.view_finished()) continue;
    writer->add_view(solver, run);
    // MC-GPU 1.5b reports the mammogram's dose apart from the sweep's.
    if (study.deck && is_still_view(study.project.scan, solver.view()) && study.project.dose.by_material) {
      still_view_report = "Mammogram:\n" +
                          mcgpu::material_dose_report(*study.deck, study.project, dose_table(solver),
                                                      solver.dose().histories()) +
                          "\n";
      solver.clear_dose();
    }
  }
  Outcome outcome = conclude(solver, run);
  const std::vector<fs::path> files = writer->finish(solver, outcome);
  Reply reply = summary(study, solver, std::move(outcome), files);
  reply.text.insert(0, still_view_report);
  reply.json["problems"] = nlohmann::ordered_json::array();
  for (const Problem& warning : warnings) reply.json["problems"].push_back(to_json(warning));
  return reply;
}

}  // namespace

Reply run(const Options& options) {
  const Study study = open_with_settings(options);
  try {
    return simulate(study, options);
  } catch (const InputError& error) {
    throw InputError(study.locate(error.problem()));
  }
}

}  // namespace skiagram::cli
