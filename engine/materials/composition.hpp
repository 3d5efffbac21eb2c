#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace skiagram {

// Mass fractions by atomic number; they sum to 1.
using Composition = std::map<int, double>;

struct Compound {
  Composition composition;
  double density_g_cm3 = 0;  // 0 when unknown
};

// Such as "H2O" or "Ca5(PO4)3OH". Only a single element has a known density.
std::optional<Compound> compound_from_formula(const std::string& formula);

// One of NIST's 180 compounds and mixtures, in any letter case.
std::optional<Compound> compound_from_nist(const std::string& name);
std::vector<std::string> nist_names();

std::string element_symbol(int atomic_number);

// A question such as ' Did you mean "Cu"?' for an element in the wrong letter case; otherwise empty.
std::string element_suggestion(const std::string& name);

}  // namespace skiagram
