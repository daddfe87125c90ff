// What every strategy takes and gives. A strategy is one function in one file. Its demands on the
// problem are stated here and checked in search/strategies.py; on a query it cannot answer, or
// finds itself ill-suited to, it gives up.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <vector>

#include "board/board_copy.hpp"
#include "rules/budget.hpp"
#include "rules/clocks.hpp"
#include "rules/modes.hpp"
#include "support/meter.hpp"

namespace rulepath {

struct BoardQuery;
class Bound;
class StepSource;

// The rules' state, compiled. Copies share the parts that may be large.
struct Rules {
  std::shared_ptr<Clocks> shared_clocks = std::make_shared<Clocks>();
  std::shared_ptr<ModeTable> modes;
  std::vector<Budget> budgets;
  Consumption tiebreak;  // among routes of equal cost, the one with less of this is better
};

// Rules on a board. Searches change nothing in either but what is built on demand.
struct World : Rules {
  World(const Board& on, const Rules& rules) : Rules(rules), board(on) {}

  const Board& board;
  Clocks& clocks = *shared_clocks;
};

enum class GoalKind { kCells, kAnywhere, kOffTheMap, kNone };

// How to search. One query may be tried with several of these.
struct Options {
  bool prune = true;
  bool cheapest_only = false;   // see best_first
  bool put_off_waits = false;   // see Waiting; no rule may notice a wait
  bool backward_bound = false;  // see Estimate
  bool closing_only = false;    // see ClockFace
  bool earns_states = false;    // beyond `state_limit`; see Headway
  bool may_finish = false;      // likewise, if it is near the goal or well on its way
};

struct Query : Options {
  std::vector<Cell> starts;
  GoalKind goal_kind = GoalKind::kNone;
  std::vector<Cell> goals;  // sorted
  // What it costs to begin on each start and to end on each goal. Empty if all are free.
  std::vector<double> start_costs, goal_costs;
  // Sorted cells that are walls for this query. Strategies get a board on which they already are.
  std::vector<Cell> avoid;
  Barriers barriers{};
  Tick tick = 0;
  Mode mode = kFirstMode;
  std::vector<Amount> amounts;  // one per budget, or none to search without budgets
  double* field = nullptr;      // if set, infinity everywhere; receives each cell's least cost
  bool any_mode = false;        // a goal cell will do, whatever rules demand of a route's end
  size_t state_limit = std::numeric_limits<size_t>::max();  // give up past this many states

  // `field` holds the costs of some routes already, perhaps on every cell that has one.
  bool field_has_costs = false, field_has_all_cells = false;
  std::vector<const Bound*> bounds;  // which guide best_first
  bool whole_costs = false;          // so a bound may be rounded up

  bool has_end_costs() const { return !start_costs.empty() || !goal_costs.empty(); }
  double start_cost(size_t index) const { return start_costs.empty() ? 0 : start_costs[index]; }
  double goal_cost(Cell goal) const {
    if (goal_costs.empty()) return 0;
    return goal_costs[static_cast<size_t>(std::ranges::lower_bound(goals, goal) - goals.begin())];
  }

  bool is_cell_to_cell() const {
    return starts.size() == 1 && goal_kind == GoalKind::kCells && goals.size() == 1;
  }

  // Fills one unknown entry of the mode table.
  std::function<void(const Input&)> tabulate;

  // With board rules: what Python gave, and what a search takes its steps from. A mode is then a
  // whole layout, and the board as drawn says nothing certain about where a walker can go.
  std::shared_ptr<BoardQuery> board_query;
  StepSource* board_rules = nullptr;
};

enum class Status { kFound, kExhausted, kGaveUp, kOutOfTime, kOutOfMemory };

struct Outcome {
  Status status = Status::kExhausted;
  double cost = 0;
  Cell start = 0;
  std::vector<MoveIndex> moves{};
  size_t states = 0;          // how many the search made
  std::vector<Cell> cells{};  // of the route, only where board rules may have made it jump
};

// Turns round moves that were listed from the goal backwards.
inline void put_in_order(std::vector<MoveIndex>& moves, Meter& meter) {
  meter.in_slices(moves.size() / 2, [&](size_t first, size_t last) {
    std::swap_ranges(moves.data() + first, moves.data() + last,
                     std::reverse_iterator(moves.data() + moves.size() - first));
  });
}

// The route to `nodes[id]`, where each node has its cost, cell, ticks, last move and parent (0 at a
// start). A node that is several ticks after its parent waited first.
template <class Nodes>
Outcome route_by_parents(const Nodes& nodes, uint32_t id, Meter& meter, MoveIndex wait = 0) {
  Outcome outcome{.status = Status::kFound, .cost = nodes[id].cost};
  outcome.moves.resize(nodes[id].ticks, wait);
  for (; nodes[id].parent; id = nodes[id].parent) {
    meter.work();
    outcome.moves[nodes[id].ticks - 1] = nodes[id].move;
  }
  outcome.start = nodes[id].cell;
  return outcome;
}

// Any problem.
Outcome best_first(const World& world, const Query& query, Meter& meter);

// Board rules, with no budget, clock or tiebreak. Only this and best_first take board rules.
Outcome event_search(const World& world, const Query& query, Meter& meter);

// Every action costs the same, and there is at most one budget, capped below 2^32 - 1.
Outcome breadth_first(const World& world, const Query& query, Meter& meter);

// The rest need a 2-D board without links, modes or clocks, unless they say otherwise.

// Left, up, right and down at one cost. One budget, spent by every move and not refilled.
Outcome two_stacks(const World& world, const Query& query, Meter& meter);

// Left, up, right and down at one cost. A budget, if any, is spent by tiles only, one at a time.
// Without one, the tiebreak may count tiles.
Outcome bit_blocks(const World& world, const Query& query, Meter& meter);

// Up to 32 offsets, in 3-D too, at one cost. Entry costs, not averaged, that are bytes (the moves'
// cost is then whole), or of which none is over 250 times another. No budget.
Outcome cost_buckets(const World& world, const Query& query, Meter& meter);

// Up to 32 offsets, in 3-D too, at any costs. No budget.
Outcome delta_stepping(const World& world, const Query& query, Meter& meter);

// The moves of Moves.eight, passing no corner, a diagonal costing more than one straight move and
// less than two. No cuts, entry costs or budget; every tile that cannot be entered is solid.
Outcome jump_points(const World& world, const Query& query, Meter& meter);

// Four or eight neighbours at one cost, passing any corner, and perhaps a wait, among layers that
// shift over the whole board. No cuts, entry costs or budget.
Outcome bit_rows(const World& world, const Query& query, Meter& meter);

}  // namespace rulepath
