// A relaxation solved from every state: a lower bound on the cost still to pay.
//
// There is a field of costs to the goal, and one to each event. A table over stages and events
// joins those into whole routes, which for items to collect is the Held-Karp recurrence.
#pragma once

#include "bounds/backward_search.hpp"

namespace rulepath {

class Bound {
 public:
  Bound(const World& world, const Query& query, Relaxation relaxation, Meter& meter);

  // The relaxed cost, prices included, from a cell on the map.
  double at(Cell cell, Abstraction::State state) const { return best_leg(cell, state).cost; }

  // What a walker holds, at the relaxation's prices. `at` less this bounds its real cost.
  double credit(const Amount* amounts, Tick ticks) const;

  // The least tiebreak of a route that costs exactly that bound.
  uint32_t tiebreak(Cell cell, Abstraction::State state, const Amount* amounts) const;

  size_t bytes() const;

  // With one layer: the cost from a cell to each event and last to the goal, and the moves of one
  // such leg.
  std::vector<double> leg_costs(Cell cell) const;
  std::vector<MoveIndex> leg_moves(const Board& board, Cell cell, size_t end) const;

  const Relaxation relaxation;
  // From the query's tick until every goal has closed; infinity if one never does.
  double ticks_left = kInfinity;

  // A cheapest route of the relaxation. It only informs the choice of the next relaxation.
  struct Route {
    double priced_cost = kInfinity, cost = 0;
    std::vector<double> spent;  // of each budget, and last of ticks
    std::vector<MoveIndex> moves;
    std::vector<Cell> entered;  // by move; kOutside if it enters no cell
  } route;

 private:
  struct Leg {
    double cost;  // of the whole way to the goal
    size_t field;
  };

  Leg best_leg(Cell cell, Abstraction::State state) const;
  std::optional<Consumption> unpriced_tiebreak(const World& world, const Query& query);
  CostField field_to_goal(BackwardSearch& search, const World& world, const Query& query);
  int32_t cheapest_layer(size_t field, Cell cell) const;
  void join_events(Meter& meter);
  void trace(const World& world, const Query& query, Meter& meter);

  const Abstraction& abstraction_ = relaxation.abstraction;
  const size_t events_ = abstraction_.events.size();
  std::vector<CostField> fields_;        // to each event, and last to the goal
  std::vector<double> from_event_;       // by stage and event: the cost from there to the goal
  std::vector<size_t> used_up_budgets_;  // see unpriced_tiebreak
};

}  // namespace rulepath
