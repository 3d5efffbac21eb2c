#include "ui/model/user_library.hpp"

#include <QStandardPaths>
#include <algorithm>

#include "engine/core/text.hpp"
#include "engine/io/project_file.hpp"
#include "ui/support/text.hpp"

namespace skiagram::ui {
namespace {

std::filesystem::path library_file() {
  return to_path(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation)) / "materials.toml";
}

auto named(const std::string& name) {
  return [lower = lower_case(name)](const Material& material) { return lower_case(material.name) == lower; };
}

}  // namespace

std::vector<Material> read_user_library() {
  return std::filesystem::exists(library_file()) ? open_study(library_file(), "").project.materials
                                                 : std::vector<Material>{};
}

std::vector<Material> with_ingredients(const Material& material, const std::vector<Material>& others) {
  std::vector<Material> all{material};
  for (std::size_t i = 0; i < all.size(); ++i) {
    std::vector<std::string> names{all[i].contrast_agent};
    for (const auto& [name, fraction] : all[i].mass_fractions) names.push_back(name);
    for (const std::string& name : names) {
      const auto found = std::ranges::find_if(others, named(name));
      if (found != others.end() && std::ranges::none_of(all, named(name))) all.push_back(*found);
    }
  }
  return all;
}

void keep_in_user_library(const std::vector<Material>& materials) {
  Project library;
  library.materials = read_user_library();
  for (const Material& material : materials) {
    std::erase_if(library.materials, named(material.name));
    library.materials.push_back(material);
  }
  save_project(library, library_file());
}

}  // namespace skiagram::ui
