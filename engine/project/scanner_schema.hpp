#pragma once

#include "engine/project/field.hpp"
#include "engine/project/scanner.hpp"

namespace skiagram {

inline constexpr std::int64_t kMostViews = 1'000'000;

Section describe(Source& m);
Section describe(Bowtie& m);
Section describe(ScatterGrid& m);
Section describe(Panel& m);
Section describe(Sensor& m);
Section describe(Scan& m);
Section describe(Exposure& m);

}  // namespace skiagram
