#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "engine/core/shared_cache.hpp"
#include "engine/io/input_file.hpp"
#include "engine/materials/element_mixture.hpp"
#include "engine/materials/tabulated_substance.hpp"
#include "engine/project/project.hpp"

namespace skiagram {

const std::vector<Material>& built_in_materials();

struct ResolvedMaterial {
  std::string name;                            // as its definition spells it
  std::shared_ptr<const Substance> substance;  // null for vacuum
  double density_g_cm3 = 0;                    // 0 when unknown
};

// Finds what a material's name means: a project's own material, a built-in one, a NIST compound or a formula.
class MaterialCatalog {
 public:
  // Checks the definitions that need no file. Throws InputError.
  void set_project_materials(std::vector<Material> materials);

  // `key` is the field to blame for an unknown name.
  ResolvedMaterial resolve(const std::string& name, const std::string& key);

  std::vector<std::string> known_names() const;

  // How much of a material is the named part: itself, or an ingredient at any depth.
  double mass_fraction(const std::string& material, const std::string& part) const;

 private:
  struct Definition {
    Material material;
    std::string key;  // empty for a built-in one

    bool takes_built_in(const std::string& ingredient) const;
  };

  const Definition* definition_of(const std::string& name, bool built_in_only) const;
  double mass_fraction(const std::string& material, const std::string& part, bool built_in_only,
                       std::map<const Definition*, double>& known) const;
  Compound compound_named(const std::string& name, const std::string& key, bool built_in_only);
  Compound compound_of(const Definition& definition);
  Compound mixture_of(const Definition& definition);
  void dissolve_agent(const Definition& definition, Compound& solvent);

  std::optional<std::vector<Material>> checked_;
  std::map<std::string, Definition> own_;  // all by lower-case name
  std::map<std::string, Definition> built_in_;
  std::map<const Definition*, Compound> compounds_;
  std::set<const Definition*> being_mixed_;
  SharedCache<Composition, ElementMixture> mixtures_;
  SharedCache<FileStamp, TabulatedSubstance> files_;
};

}  // namespace skiagram
