#pragma once

#include "engine/io/number_table.hpp"
#include "engine/project/scan_plan.hpp"

namespace skiagram {

// Adds what a list of fluoroscopy events has beside its angles: copper, air kerma, distances, field and the
// table's place. Events of no kerma are dropped. Throws InputError.
void read_event_columns(const NumberTable& table, PoseList& poses);

}  // namespace skiagram
