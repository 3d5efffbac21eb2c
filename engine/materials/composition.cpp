#include "engine/materials/composition.hpp"

#include <xraylib.h>

#include <memory>

#include "engine/core/text.hpp"

namespace skiagram {
namespace {

constexpr int kHeaviestElement = 98;
constexpr std::size_t kLongestFormula = 500;

template <class Parsed>
Composition composition_of(const Parsed& parsed) {
  Composition composition;
  double sum = 0;
  for (int i = 0; i < parsed.nElements; ++i) sum += parsed.massFractions[i];
  for (int i = 0; i < parsed.nElements; ++i) composition[parsed.Elements[i]] = parsed.massFractions[i] / sum;
  return composition;
}

}  // namespace

std::optional<Compound> compound_from_formula(const std::string& formula) {
  if (formula.empty() || formula.size() > kLongestFormula) return std::nullopt;
  const std::unique_ptr<compoundData, decltype(&FreeCompoundData)> parsed(
      CompoundParser(formula.c_str(), nullptr), FreeCompoundData);
  if (!parsed) return std::nullopt;
  Compound compound{composition_of(*parsed)};
  const int heaviest = compound.composition.rbegin()->first;
  if (heaviest > kHeaviestElement) return std::nullopt;
  if (compound.composition.size() == 1) compound.density_g_cm3 = ElementDensity(heaviest, nullptr);
  return compound;
}

std::string element_suggestion(const std::string& name) {
  if (name.empty() || name.size() > 2) return "";
  std::string symbol = lower_case(name);
  symbol[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(symbol[0])));
  return symbol != name && compound_from_formula(symbol) ? " Did you mean " + in_quotes(symbol) + "?" : "";
}

std::optional<Compound> compound_from_nist(const std::string& name) {
  for (const std::string& listed : nist_names()) {
    if (lower_case(listed) != lower_case(name)) continue;
    const std::unique_ptr<compoundDataNIST, decltype(&FreeCompoundDataNIST)> found(
        GetCompoundDataNISTByName(listed.c_str(), nullptr), FreeCompoundDataNIST);
    return Compound{composition_of(*found), found->density};
  }
  return std::nullopt;
}

std::vector<std::string> nist_names() {
  int count = 0;
  char** list = GetCompoundDataNISTList(&count, nullptr);
  std::vector<std::string> names(list, list + count);
  for (int i = 0; i < count; ++i) xrlFree(list[i]);
  xrlFree(static_cast<void*>(list));
  return names;
}

std::string element_symbol(int atomic_number) {
  const std::unique_ptr<char, decltype(&xrlFree)> symbol(AtomicNumberToSymbol(atomic_number, nullptr),
                                                         xrlFree);
  return symbol.get();
}

}  // namespace skiagram
