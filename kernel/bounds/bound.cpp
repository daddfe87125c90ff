#include "bounds/bound.hpp"

#include "search/stepper.hpp"
#include "support/shared_jobs.hpp"

namespace rulepath {
namespace {

// Lowers each of `costs` to the way by one event. Kept this plain so that compilers vectorise it.
void go_by(double* __restrict costs, const double* __restrict to_event, double onward,
           size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const double cost = to_event[i] + onward;
    costs[i] = cost < costs[i] ? cost : costs[i];
  }
}

}  // namespace

Bound::Bound(const World& world, const Query& query, Relaxation relaxed, Meter& meter)
    : relaxation(std::move(relaxed)) {
  const std::optional<Consumption> tiebreak = unpriced_tiebreak(world, query);
  const size_t states = world.board.size * abstraction_.layers;
  fields_.resize(events_ + 1);
  SharedJobs jobs(fields_.size(), states, fields_.size() * states * CostField::kBytesPerState,
                  meter);
  jobs.run([&](Meter& own_meter) {
    BackwardSearch search(world, query, relaxation, tiebreak ? &*tiebreak : nullptr, own_meter);
    while (const std::optional<size_t> field = jobs.next()) {
      fields_[*field] = *field < events_ ? search.field_to_enter(abstraction_.events[*field])
                                         : field_to_goal(search, world, query);
    }
  });
  if (events_) join_events(meter);
  trace(world, query, meter);
}

// A route that costs exactly the bound uses up every budget that has a price (complementary
// slackness). So the fields need to count only the rest of the tiebreak.
std::optional<Consumption> Bound::unpriced_tiebreak(const World& world, const Query& query) {
  if (events_ || !relaxation.counts_costs) return std::nullopt;
  Consumption rest = world.tiebreak;
  for (size_t i = 0; i < query.amounts.size(); ++i) {
    const Consumption& spend = world.budgets[i].spend;
    const auto& tile_prices = world.budgets[i].price;
    if (relaxation.prices[i] == 0 || std::ranges::max(tile_prices) > 0 ||
        !std::ranges::equal(spend.by_move, rest.by_move, std::less_equal<>()) ||
        !std::ranges::equal(spend.by_tile, rest.by_tile, std::less_equal<>())) {
      continue;
    }
    std::ranges::transform(rest.by_move, spend.by_move, rest.by_move.begin(), std::minus<>());
    std::ranges::transform(rest.by_tile, spend.by_tile, rest.by_tile.begin(), std::minus<>());
    used_up_budgets_.push_back(i);
  }
  if (!std::ranges::max(rest.by_move) && !std::ranges::max(rest.by_tile)) return std::nullopt;
  return rest;
}

CostField Bound::field_to_goal(BackwardSearch& search, const World& world, const Query& query) {
  const Board& board = world.board;
  const double per_cost = relaxation.counts_costs;
  Tick last_tick = query.tick;
  const auto end_in = [&](Cell cell, size_t layer, double cost, MoveIndex move) {
    if (!search.is_usable(cell)) return;
    search.add_target(cell, layer, cost, move);
    const Tick closing = world.clocks.closing.empty() ? kNeverCloses : world.clocks.closing[cell];
    last_tick = std::max(last_tick, closing - (move == CostField::kArrived));
  };
  const auto end_on = [&](Cell cell, double cost) {
    for (size_t layer = 0; layer < abstraction_.layers; ++layer) {
      if (abstraction_.accepts_layer(layer)) end_in(cell, layer, cost, CostField::kArrived);
    }
  };
  const auto leave_from = [&](Cell cell, size_t move) {
    for (size_t layer = 0; layer < abstraction_.layers; ++layer) {
      const auto [next, extra_cost] = abstraction_.change(layer, move, 0);
      if (next < 0 || !abstraction_.accepts_layer(static_cast<size_t>(next))) continue;
      end_in(cell, layer, search.weight(move, cell, kOutside) + per_cost * extra_cost,
             static_cast<MoveIndex>(move));
    }
  };

  search.begin();
  const Stepper stepper(world, query);
  for (const Cell goal : query.goals) end_on(goal, per_cost * query.goal_cost(goal));
  for (Cell cell = 0; query.goal_kind != GoalKind::kCells && cell < board.size; ++cell) {
    if (query.goal_kind != GoalKind::kOffTheMap) {
      end_on(cell, 0);
    } else if (stepper.near_edge(cell)) {
      for (size_t move = 0; move < board.moves.size(); ++move) {
        if (board.leaves(cell, board.moves[move])) leave_from(cell, move);
      }
    }
  }
  if (last_tick < kNeverCloses - 1) ticks_left = static_cast<double>(last_tick - query.tick);
  // A route by way of events may come from anywhere, and spending is worth knowing everywhere.
  return events_ || !relaxation.counts_costs ? search.finish() : search.finish(query.starts);
}

int32_t Bound::cheapest_layer(size_t field, Cell cell) const {
  const double* const costs = fields_[field].costs.data() + cell * abstraction_.layers;
  return static_cast<int32_t>(std::min_element(costs, costs + abstraction_.layers) - costs);
}

// Stages are numbered so that events mostly lead to later ones. Then one sweep from the last is
// enough; otherwise it is repeated until nothing improves.
void Bound::join_events(Meter& meter) {
  std::vector<double> between;  // by field, then the event left
  for (size_t field = 0; field <= events_; ++field) {
    for (const Cell cell : abstraction_.events) {
      const auto layer = static_cast<size_t>(cheapest_layer(field, cell));
      between.push_back(fields_[field].costs[cell * abstraction_.layers + layer]);
    }
  }
  const size_t entries = abstraction_.stages * events_;
  meter.charge(entries * sizeof(double));
  from_event_.reserve(entries);
  meter.in_slices(entries, [&](size_t, size_t last) { from_event_.resize(last, kInfinity); });

  std::vector<double> costs(events_);
  std::vector<size_t> passable;  // barriers that leave the stage as it is
  for (bool again = true; again;) {
    bool goes_back = false, improved = false;
    for (size_t stage = abstraction_.stages; stage-- > 0;) {
      meter.work(1 + events_ / 4);
      double* const known = from_event_.data() + stage * events_;
      const auto by = [&](size_t field, double onward) {
        if (onward < kInfinity) go_by(costs.data(), &between[field * events_], onward, events_);
      };
      std::copy_n(known, events_, costs.begin());
      if (abstraction_.accepts_stage(stage)) by(events_, 0);
      passable.clear();
      for (size_t event = 0; event < events_; ++event) {
        const int32_t after = abstraction_.stage_after(stage, event);
        const auto next = static_cast<size_t>(after);
        if (after < 0) continue;
        goes_back |= next < stage;
        if (next != stage) {
          by(event, from_event_[next * events_ + event]);
        } else if (abstraction_.is_barrier[event]) {
          passable.push_back(event);
        }
      }
      while (!std::equal(costs.begin(), costs.end(), known)) {
        improved = true;
        std::ranges::copy(costs, known);
        for (const size_t event : passable) by(event, costs[event]);
      }
    }
    again = goes_back && improved;
  }
}

Bound::Leg Bound::best_leg(Cell cell, Abstraction::State state) const {
  const size_t at = cell * abstraction_.layers + static_cast<size_t>(state.layer);
  const auto stage = static_cast<size_t>(state.stage);
  Leg best{abstraction_.accepts_stage(stage) ? fields_[events_].costs[at] : kInfinity, events_};
  for (size_t event = 0; event < events_; ++event) {
    const int32_t next = abstraction_.stage_after(stage, event);
    if (next < 0 || (next == state.stage && !abstraction_.is_barrier[event])) continue;
    const double cost =
        fields_[event].costs[at] + from_event_[static_cast<size_t>(next) * events_ + event];
    if (cost < best.cost) best = {cost, event};
  }
  return best;
}

double Bound::credit(const Amount* amounts, Tick ticks) const {
  const std::vector<double>& prices = relaxation.prices;
  double total = prices.back() > 0 ? prices.back() * (ticks_left - static_cast<double>(ticks)) : 0;
  for (size_t i = 0; i + 1 < prices.size(); ++i)
    total += prices[i] * static_cast<double>(amounts[i]);
  return total;
}

uint32_t Bound::tiebreak(Cell cell, Abstraction::State state, const Amount* amounts) const {
  const CostField& field = fields_.back();
  const size_t at = cell * abstraction_.layers + static_cast<size_t>(state.layer);
  Amount least = field.tiebreaks.empty() ? 0 : field.tiebreaks[at];
  for (const size_t i : used_up_budgets_) {
    // Rounding could hide a unit that is left over at a price this low.
    if (relaxation.prices[i] > field.costs[at] * 0x1p-30)
      least += std::min<Amount>(amounts[i], 1 << 20);
  }
  return static_cast<uint32_t>(least);
}

size_t Bound::bytes() const {
  const CostField& field = fields_.back();
  return from_event_.size() * sizeof(double) + field.tiebreaks.size() * sizeof(uint32_t) +
         fields_.size() * field.costs.size() * CostField::kBytesPerState;
}

std::vector<double> Bound::leg_costs(Cell cell) const {
  std::vector<double> costs;
  for (const CostField& field : fields_) costs.push_back(field.costs.at(cell));
  return costs;
}

std::vector<MoveIndex> Bound::leg_moves(const Board& board, Cell cell, size_t end) const {
  const Cell last = end < events_ ? abstraction_.events[end] : kOutside;
  std::vector<MoveIndex> moves;
  do {
    const MoveIndex move = fields_.at(end).moves.at(cell);
    if (move == CostField::kArrived) break;
    moves.push_back(move);
    cell = board.checked_target(cell, board.moves[move]);
  } while (cell != last);
  return moves;
}

void Bound::trace(const World& world, const Query& query, Meter& meter) {
  const Board& board = world.board;
  Cell cell = 0;
  for (size_t i = 0; i < query.starts.size(); ++i) {
    meter.work();
    const double cost = at(query.starts[i], {}) + relaxation.counts_costs * query.start_cost(i);
    if (cost >= route.priced_cost) continue;
    route.priced_cost = cost;
    route.cost = query.start_cost(i);
    cell = query.starts[i];
  }
  route.spent.resize(relaxation.prices.size());
  if (route.priced_cost == kInfinity) return;

  Abstraction::State state;
  Leg leg = best_leg(cell, state);
  // Moves that cost nothing may lead round in a circle.
  const size_t most_moves = fields_.size() * fields_.back().costs.size();
  while (route.moves.size() < most_moves) {
    meter.work();
    const auto layer = static_cast<size_t>(state.layer);
    const MoveIndex index = fields_[leg.field].moves[cell * abstraction_.layers + layer];
    if (index == CostField::kArrived) break;
    const Move& move = board.moves[index];
    const Cell to = board.checked_target(cell, move), entered = move.enters() ? to : kOutside;
    meter.charge(2 * (sizeof(Cell) + sizeof(MoveIndex)));
    route.moves.push_back(index);
    route.entered.push_back(entered);
    route.cost += board.step_cost(move, cell, to) +
                  abstraction_.change(layer, index, abstraction_.symbol(entered)).extra_cost;
    for (size_t i = 0; i < query.amounts.size(); ++i) {
      route.spent[i] +=
          static_cast<double>(world.budgets[i].spent_by(index, board.tile_entered(move, to)));
    }
    ++route.spent.back();
    if ((cell = to) == kOutside) return;
    state.layer = abstraction_.after(state, index, entered).layer;
    if (leg.field == events_ || entered != abstraction_.events[leg.field]) continue;
    // Between legs the relaxation may change layer for free.
    state.stage = abstraction_.stage_after(static_cast<size_t>(state.stage), leg.field);
    leg.cost = kInfinity;
    for (int32_t other = 0; other < static_cast<int32_t>(abstraction_.layers); ++other) {
      const Leg next = best_leg(cell, {other, state.stage});
      if (next.cost < leg.cost) std::tie(leg, state.layer) = std::pair(next, other);
    }
  }
  if (std::ranges::binary_search(query.goals, cell)) route.cost += query.goal_cost(cell);
}

}  // namespace rulepath
