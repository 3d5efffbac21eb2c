#include "engine/project/validate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/core/text.hpp"
#include "engine/core/vec3.hpp"
#include "engine/project/schema.hpp"

namespace skiagram {
namespace {

class Findings {
 public:
  void require(bool holds, std::string key, std::string message) {
    if (!holds) problems_.push_back({Severity::error, std::move(key), std::move(message)});
  }
  std::vector<Problem> take() { return std::move(problems_); }

 private:
  std::vector<Problem> problems_;
};

void check_source(const Source& source, Findings& findings) {
  findings.require(length(to_vec3(source.direction)) > 1e-12, "source.direction",
                   "The direction has no length. Give one such as [0, 1, 0].");
  findings.require(source.field != FieldKind::angles || source.field_deg[1] <= 180, "source.field_deg",
                   "The second angle is above 180 degrees. [360, 180] is the whole sphere.");
  findings.require(source.spectrum != SpectrumKind::file || !source.file.empty(), "source.file",
                   "Name the spectrum's file.");
  if (source.spectrum != SpectrumKind::table) return;
  const std::size_t energies = source.energies_kev.size();
  const std::size_t weights = source.weights.size();
  findings.require(
      energies == weights || energies == weights + 1, "source.weights",
      fmt::format("There are {} energies and {} weights. Give as many of each for lines, or one more "
                  "energy for bins.",
                  energies, weights));
  findings.require(std::ranges::is_sorted(source.energies_kev), "source.energies_kev",
                   "The energies are out of order. List them from the lowest up.");
  findings.require(std::ranges::any_of(source.weights, [](double weight) { return weight > 0; }),
                   "source.weights", "The spectrum holds no photons. Give at least one weight above zero.");
}

void check_scan(const Scan& scan, Findings& findings) {
  if (scan.path == ScanPath::single) return;
  const std::int64_t last = scan.last_view < 0 ? scan.views - 1 : scan.last_view;
  findings.require(last < scan.views, "scan.last_view",
                   fmt::format("The scan's last view is {}. Give that or less.", scan.views - 1));
  findings.require(scan.first_view <= last, "scan.first_view",
                   fmt::format("No view is left. Give {} or less.", last));
}

template <class Item>
void check_names(const std::vector<Item>& items, std::string_view table, Findings& findings) {
  std::set<std::string> seen;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::string key = fmt::format("{}[{}].name", table, i);
    findings.require(!trimmed(items[i].name).empty(), key, "The name is missing. Give one.");
    findings.require(items[i].name.empty() || seen.insert(lower_case(items[i].name)).second, key,
                     fmt::format("{} is already taken. Give another name.", in_quotes(items[i].name)));
  }
}

void check_materials(const std::vector<Material>& materials, Findings& findings) {
  check_names(materials, "materials", findings);
  for (std::size_t i = 0; i < materials.size(); ++i) {
    const Material& m = materials[i];
    const std::array given{!m.formula.empty(), !m.nist.empty(), !m.mass_fractions.empty(),
                           !m.mcgpu_file.empty()};
    findings.require(std::ranges::count(given, true) == 1, fmt::format("materials[{}]", i),
                     "Give exactly one of formula, nist, mass_fractions and mcgpu_file.");
  }
}

void check_bodies(const std::vector<Body>& bodies, Findings& findings) {
  check_names(bodies, "bodies", findings);
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const Body& body = bodies[i];
    findings.require(body.shape != BodyShape::voxels || body.volume || !body.file.empty(),
                     fmt::format("bodies[{}].file", i), "Name the file that holds the voxels.");
  }
}

}  // namespace

std::vector<Problem> validate(Project project) {
  Findings findings;
  findings.require(
      project.bodies.size() <= kMostBodies, "bodies",
      fmt::format("There are more than {} bodies. Use voxels for so fine a structure.", kMostBodies));
  findings.require(project.materials.size() <= kMostMaterials, "materials",
                   fmt::format("There are more than {} materials. Merge those that differ only in density.",
                               kMostMaterials));
  for (const Section& section : sections(project)) {
    for (const Field& field : section.fields) {
      const std::string fault = field.applies ? field.fault(field.get()) : "";
      if (!fault.empty()) findings.require(false, section.path(field.key), fault);
    }
  }
  check_source(project.source, findings);
  check_scan(project.scan, findings);
  check_materials(project.materials, findings);
  check_bodies(project.bodies, findings);
  return findings.take();
}

}  // namespace skiagram
