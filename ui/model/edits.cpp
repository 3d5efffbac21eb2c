#include "ui/model/edits.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/text.hpp"
#include "engine/project/schema.hpp"
#include "engine/project/validate_scanner.hpp"
#include "ui/support/text.hpp"

namespace skiagram::ui {
namespace {

template <class Item>
void insert_named(Document& document, std::vector<Item> Project::* list, const char* table, Item item,
                  std::size_t place) {
  const std::string wanted = item.name;
  const auto is_taken = [&](const Item& other) { return lower_case(other.name) == lower_case(item.name); };
  for (int number = 2; std::ranges::any_of(document.project().*list, is_taken); ++number)
    item.name = fmt::format("{} {}", wanted, number);
  document.edit("Add " + qt(item.name),
                [&](Project& project) { (project.*list).insert((project.*list).begin() + place, item); });
  document.select(table, place);
}

template <class Act>
void with_selected(Document& document, Act act) {
  if (const auto body = document.selected_in("bodies")) {
    act(&Project::bodies, "bodies", *body);
  } else if (const auto material = document.selected_in("materials")) {
    act(&Project::materials, "materials", *material);
  } else if (const auto meter = document.selected_in("meters")) {
    act(&Project::meters, "meters", *meter);
  }
}

void rename_material(Project& project, const std::string& old_name, const std::string& name) {
  const auto follow = [&](std::string& use) { use = lower_case(use) == lower_case(old_name) ? name : use; };
  const auto follow_keys = [&](Fractions& amounts) {
    Fractions renamed;
    for (const auto& [part, amount] : amounts)
      renamed[lower_case(part) == lower_case(old_name) ? name : part] += amount;
    amounts = renamed;
  };
  for (std::string* use : {&project.surroundings, &project.bowtie.material, &project.grid.strip_material,
                           &project.grid.interspace, &project.sensor.material, &project.sensor.cover,
                           &project.dose.glandular_tissue})
    follow(*use);
  follow_keys(project.source.filters_mm);
  for (Body& body : project.bodies) {
    follow(body.material);
    std::ranges::for_each(body.materials, follow);
  }
  std::ranges::for_each(project.calibration.materials, follow);
  for (Material& material : project.materials) {
    if (material.name == name) continue;
    follow(material.contrast_agent);
    follow_keys(material.mass_fractions);
  }
}

// A material has one definition, so a new one replaces the old.
void keep_one_definition(const Material& old, Material& m) {
  const bool gained = (m.formula != old.formula && !m.formula.empty()) ||
                      (m.nist != old.nist && !m.nist.empty()) ||
                      (m.mass_fractions != old.mass_fractions && !m.mass_fractions.empty()) ||
                      (m.mcgpu_file != old.mcgpu_file && !m.mcgpu_file.empty());
  if (!gained) return;
  if (m.formula == old.formula) m.formula.clear();
  if (m.nist == old.nist) m.nist.clear();
  if (m.mass_fractions == old.mass_fractions) m.mass_fractions.clear();
  if (m.mcgpu_file == old.mcgpu_file) m.mcgpu_file.clear();
}

// Another kind of spectrum or anode gets settings that it can run with.
void keep_source_workable(const Source& old, Project& project) {
  Source& source = project.source;
  if (source.anode != old.anode && !voltage_fault(source.anode, source.kv).empty()) source.kv = 28;
  if (source.spectrum == old.spectrum) return;
  if (source.spectrum == SpectrumKind::table && source.weights.empty()) {
    source.energies_kev = {source.energy_kev};
    source.weights = {1};
  }
  // The tube's own filter comes and goes with it.
  const Fractions usual{{"Al", 2.5}};
  if (source.spectrum == SpectrumKind::tube && source.filters_mm.empty()) source.filters_mm = usual;
  if (source.spectrum != SpectrumKind::tube && source.filters_mm == usual) source.filters_mm.clear();
  if (!source.has_anode() && source.output_ugy_per_mas == 0 && project.exposure.scale == ExposureScale::mas)
    project.exposure.scale = ExposureScale::photon;
}

// Such as "Step wedge", from the schema's word for it.
std::string name_from(Body body, std::string_view key) {
  std::string name = std::get<std::string>(describe(body, 0).field(key).get());
  std::ranges::replace(name, '_', ' ');
  name[0] = static_cast<char>(std::toupper(name[0]));
  if (name.starts_with("Ctdi")) name.replace(0, 4, "CTDI");
  return name == "Shepp logan" ? "Shepp-Logan" : name;
}

}  // namespace

Project new_project() {
  Project project;
  project.source.spectrum = SpectrumKind::tube;
  keep_source_workable({}, project);
  project.exposure.scale = ExposureScale::mas;
  project.detector.image_mode = ImageMode::expected;
  project.detector.pixels = {400, 400};
  project.run.error_percent = 0.3;
  project.run.seconds = 30;
  return project;
}

void set_field(Document& document, const std::string& section, std::string_view key, const Value& value) {
  const Project& old = document.project();
  Project next = old;
  const Field field = section_at(next, section).field(key);
  field.set(value);
  for (std::size_t i = 0; i < next.materials.size(); ++i) {
    keep_one_definition(old.materials[i], next.materials[i]);
    const std::string name = next.materials[i].name;
    if (name != old.materials[i].name && !name.empty()) rename_material(next, old.materials[i].name, name);
  }
  for (std::size_t i = 0; i < next.bodies.size(); ++i) {
    for (std::string Dose::* body : {&Dose::volume, &Dose::skin_of}) {
      if (!(old.dose.*body).empty() && old.dose.*body == old.bodies[i].name && section != "dose")
        next.dose.*body = next.bodies[i].name;
    }
  }
  keep_source_workable(old.source, next);
  document.edit("Change " + qt(field.label()).toLower(), [&](Project& project) { project = next; });
}

void add_body(Document& document, Body body) {
  insert_named(document, &Project::bodies, "bodies", std::move(body), document.project().bodies.size());
}

void add_material(Document& document, Material material) {
  insert_named(document, &Project::materials, "materials", std::move(material),
               document.project().materials.size());
}

void add_meter(Document& document, MeterShape shape) {
  Meter meter{.name = "Meter", .shape = shape};
  insert_named(document, &Project::meters, "meters", std::move(meter), document.project().meters.size());
}

Body new_solid(BodyShape shape) {
  Body body;
  body.shape = shape;
  if (shape == BodyShape::ellipsoid) body.size_mm = {140, 80, 100};
  body.name = name_from(body, "shape");
  return body;
}

Body new_phantom(PhantomKind kind) {
  Body body;
  body.shape = BodyShape::phantom;
  body.phantom = kind;
  if (kind == PhantomKind::step_wedge) body.material = "aluminium";
  body.name = name_from(body, "phantom");
  return body;
}

void duplicate_selected(Document& document) {
  with_selected(document, [&](auto list, const char* table, std::size_t index) {
    insert_named(document, list, table, (document.project().*list)[index], index + 1);
  });
}

void delete_selected(Document& document) {
  with_selected(document, [&](auto list, const char* table, std::size_t index) {
    const std::string name = (document.project().*list)[index].name;
    document.edit("Delete " + qt(name), [&](Project& project) {
      (project.*list).erase((project.*list).begin() + index);
      // What still uses it must become a problem, and not a built-in material of the same name.
      if (document.selected_in("materials")) rename_material(project, name, name + " (deleted)");
    });
    if (index > 0) document.select(table, index - 1);
  });
}

void move_selected(Document& document, int places) {
  with_selected(document, [&](auto list, const char* table, std::size_t index) {
    const std::size_t other = index + places;
    if (other >= (document.project().*list).size()) return;
    document.edit("Reorder",
                  [&](Project& project) { std::swap((project.*list)[index], (project.*list)[other]); });
    document.select(table, other);
  });
}

}  // namespace skiagram::ui
