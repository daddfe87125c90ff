#pragma once

#include "search/search.hpp"

namespace rulepath {

// Any costs but averaged ones, and any clocks for a walker of one cell. Modes force no move,
// budgets see no heights, and the only tiebreaks are those of budgets. It gives up on a goal off
// the map, and past a few hundred layers. One budget that every move spends makes no layers.
Outcome tick_sweep(const World& world, const Query& query, Meter& meter);

}  // namespace rulepath
