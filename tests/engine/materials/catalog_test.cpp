#include "tests/engine/support.hpp"

namespace skiagram {
namespace {

Composition composition_of(const ResolvedMaterial& material) {
  return dynamic_cast<const ElementMixture&>(*material.substance).composition();
}

TEST(Catalog, FormulaFractionsAndNistAgreeOnWater) {
  MaterialCatalog catalog;
  catalog.set_project_materials({{.name = "F", .formula = "H2O"},
                                 {.name = "M", .mass_fractions = {{"H", 11.19}, {"O", 88.81}}},
                                 {.name = "N", .nist = "water, liquid"}});
  for (const char* name : {"f", "M", "N", "WATER", "H2O"})
    EXPECT_NEAR(composition_of(catalog.resolve(name, "")).at(1), 0.1119, 3e-4) << name;
  EXPECT_EQ(catalog.resolve("N", "").density_g_cm3, 1);
}

TEST(Catalog, MixesMaterialsAndLetsOneExtendTheOneItHides) {
  MaterialCatalog catalog;
  catalog.set_project_materials(
      {{.name = "water", .mass_fractions = {{"water", 0.9}, {"I", 0.1}}, .density_g_cm3 = 1.1}});
  const Composition mixed = composition_of(catalog.resolve("water", ""));
  EXPECT_NEAR(mixed.at(53), 0.1, 1e-12);
  EXPECT_NEAR(mixed.at(8), 0.9 * 0.888102, 1e-9);
}

TEST(Catalog, EveryKnownNameHasADensityAndSoundShells) {
  MaterialCatalog catalog;
  catalog.set_project_materials({});
  for (const std::string& name : catalog.known_names()) {
    if (name == "vacuum") continue;
    const ResolvedMaterial material = catalog.resolve(name, "");
    EXPECT_GT(material.density_g_cm3, 0) << name;
    for (const ElectronShell& shell : material.substance->shells())
      EXPECT_GT(shell.profile_at_zero, 0) << name;
  }
}

TEST(Catalog, BadDefinitionsNameTheirKeyAndCause) {
  const auto error_of = [](std::vector<Material> materials) {
    return input_error_of([&] { MaterialCatalog().set_project_materials(materials); });
  };
  EXPECT_THAT(error_of({{.name = "A", .formula = "h2o"}}), HasSubstr("materials[0].formula"));
  EXPECT_THAT(error_of({{.name = "A", .nist = "Watter, Liquid"}}),
              HasSubstr("Did you mean \"Water, Liquid\""));
  EXPECT_THAT(error_of({{.name = "A", .mass_fractions = {{"H", 0.1}, {"O", 0.7}}}}), HasSubstr("sum to 0.8"));
  EXPECT_THAT(
      error_of({{.name = "A", .mass_fractions = {{"X1", 1}}}, {.name = "X1", .mass_fractions = {{"A", 1}}}}),
      HasSubstr("contains itself"));
}

}  // namespace
}  // namespace skiagram
