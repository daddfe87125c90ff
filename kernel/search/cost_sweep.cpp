// Dijkstra's search over every state, for uneven costs with budgets or modes.
//
// It is to those what breadth_first is to equal costs. States come in order of cost, so dominance
// needs one number for each cell: the most of the largest budget seen there. The mode and the other
// budgets make a layer, which has a table of those numbers. Only the queue holds whole states.
// That number is a state's rank. With no budget it is its mode's (see Standing), and then a group
// of modes shares a table.
#include "search/cost_sweep.hpp"

#include <bit>

#include "search/bucket_sizes.hpp"
#include "search/state_layers.hpp"
#include "support/bucket_queue.hpp"
#include "support/inlining.hpp"
#include "support/tolerance.hpp"

namespace rulepath {
namespace {

constexpr size_t kEffortPerState = 4;  // in states of breadth_first
constexpr size_t kMostRankedLayers = 4096;
constexpr size_t kSlice = 256;  // states expanded between two looks at the meter

struct State {
  double cost;
  Cell cell;
  uint32_t rank;    // counted from 1, so that a table's zero means "not seen"
  uint32_t parent;  // in the log; 0 at a start
  LayerId layer;
  MoveIndex move;
};

// The last state expanded on a cell of a layer.
struct Slot {
  double cost;
  uint32_t rank;
  uint32_t claimant;  // while a batch is sifted: the index of the best state here, plus 1

  bool dominates(double other_cost, uint32_t other_rank) const {
    return (other_rank <= rank) & (cost <= other_cost + tie_margin(other_cost));
  }
};

struct Logged {
  uint32_t parent;  // at a start, its cell
  MoveIndex move;   // at a start, kMaxMoves
};

BucketQueue<State> queue_for(const Board& board, Meter& meter) {
  const auto [width, longest_step] = bucket_sizes(
      board, [&](size_t move, Cell cell) { return board.step_cost(board.moves[move], cell); });
  return {meter, width, longest_step};
}

size_t largest_budget(const World& world) {
  return static_cast<size_t>(std::ranges::max_element(world.budgets, {}, &Budget::cap) -
                             world.budgets.begin());
}

class CostSweep {
 public:
  CostSweep(const World& world, const Query& query, Meter& meter)
      : world_(world),
        board_(world.board),
        query_(query),
        meter_(meter),
        stepper_(world, query),
        largest_(largest_budget(world)),
        ranks_modes_(query.amounts.empty() && stepper_.has_ranks()),
        layers_(world, query, largest_, meter,
                ranks_modes_ ? kMostRankedLayers : StateLayers::kMostLayers),
        queue_(queue_for(board_, meter)),
        batch_(meter),
        winners_(meter),
        offers_(meter),
        log_(meter) {
    add_tables();
    log_.push_back({});
  }

  Outcome run() {
    const uint32_t rank = query_.amounts.empty()
                              ? ranks_[StateLayers::kFirst]
                              : static_cast<uint32_t>(query_.amounts[largest_] + 1);
    for (size_t i = 0; i < query_.starts.size(); ++i) {
      meter_.work();
      queue_.push({query_.start_cost(i), query_.starts[i], rank, 0, StateLayers::kFirst, 0});
    }
    while (queue_.pop(batch_) && !queue_.has_passed(best_.cost + tie_margin(best_.cost))) {
      while (!batch_.empty()) {
        take_winners();
        if (effort() > query_.state_limit) return {.status = Status::kGaveUp, .states = effort()};
        for (size_t first = 0; first < winners_.size(); first += kSlice) {
          expand({winners_.begin() + first, std::min(kSlice, winners_.size() - first)});
        }
      }
    }
    best_.states = effort();
    return std::move(best_);
  }

 private:
  size_t effort() const { return kEffortPerState * states_ + tables_.size() * board_.size / 8; }
  Slot& slot_of(const State& state) const { return slots_[state.layer][state.cell]; }

  RULEPATH_OUT_OF_LINE void add_tables() {
    for (auto layer = static_cast<LayerId>(slots_.size()); layer < layers_.size(); ++layer) {
      const Standing standing =
          ranks_modes_ ? stepper_.standing(layers_.mode(layer)) : Standing{layer, 0};
      Zeroed<Slot>& table = tables_[standing.group];
      if (!table.data()) {
        table = Zeroed<Slot>(meter_, board_.size);
        prefer_huge_pages(table.data(), board_.size * sizeof(Slot));
      }
      slots_.push_back(table.data());
      ranks_.push_back(standing.rank + 1);
    }
  }

  // A batch is in no order. This moves the cheapest state of each slot to `winners_`, and leaves in
  // the batch the others that no slot dominates yet.
  RULEPATH_OUT_OF_LINE void take_winners() {
    State* const states = batch_.begin();
    uint32_t kept = 0;
    meter_.in_slices(batch_.size(), [&](size_t first, size_t last) {
      for (const State& state : std::span(states + first, last - first)) {
        const bool is_dominated = slot_of(state).dominates(state.cost, state.rank);
        states[kept] = state;
        kept += !is_dominated;
      }
    });
    meter_.in_slices(kept, [&](size_t first, size_t last) {
      for (auto i = static_cast<uint32_t>(first); i < last; ++i) {
        uint32_t& claimant = slot_of(states[i]).claimant;
        const State &state = states[i], &rival = states[claimant ? claimant - 1 : i];
        const double margin = tie_margin(state.cost);
        const bool wins = (state.cost < rival.cost - margin) |
                          ((state.cost <= rival.cost + margin) & (state.rank >= rival.rank));
        claimant = wins ? i + 1 : claimant;
      }
    });
    winners_.clear();
    State *won = winners_.room_for(kept + 1), *lost = states;
    meter_.in_slices(kept, [&](size_t first, size_t last) {
      for (size_t i = first; i < last; ++i) {
        const bool wins = slot_of(states[i]).claimant == i + 1;
        *won = states[i];
        *lost = states[i];
        won += wins;
        lost += !wins;
      }
    });
    winners_.set_end(won);
    batch_.set_end(lost);
    for (const State& state : winners_) slot_of(state) = {state.cost, state.rank, 0};
    states_ += winners_.size();
  }

  // It first asks the memory for what the steps will read, so that the waits overlap.
  RULEPATH_OUT_OF_LINE void expand(std::span<const State> states) {
    meter_.work(states.size() * board_.exit_groups());
    const auto cols = static_cast<Cell>(board_.shape[2]);
    const auto* const terrain = static_cast<const char*>(board_.costs.data);
    for (const State& state : states) {
      prefetch(board_.exits(0) + state.cell);
      if (query_.field) prefetch(query_.field + state.cell);
      for (const Cell near : {state.cell - cols, state.cell, state.cell + cols}) {
        if (near >= board_.size) continue;
        prefetch(board_.tiles + near);
        prefetch(&slots_[state.layer][near]);
        if (terrain) prefetch(terrain + near * board_.costs.width());
      }
    }
    State* out = offers_.room_for(states.size() * board_.moves.size() + 1);
    for (const State& state : states) {
      if (query_.field) query_.field[state.cell] = std::min(query_.field[state.cell], state.cost);
      out = offer_steps(state, query_.field ? 0 : note(state), out);
    }
    queue_.push_all({offers_.begin(), out});
  }

  // Writes the states that follow one to `out`, but for the dominated, and gives their end.
  RULEPATH_OUT_OF_LINE State* offer_steps(const State state, uint32_t parent, State* out) {
    const Budget* const budget = query_.amounts.empty() ? nullptr : &world_.budgets[largest_];
    const bool climbs = budget && budget->climbs && board_.heights;
    for (size_t group = 0; group < board_.exit_groups(); ++group) {
      for (unsigned bits = board_.exits(group)[state.cell]; bits; bits &= bits - 1) {
        const size_t index = 8 * group + static_cast<size_t>(std::countr_zero(bits));
        const Move& move = board_.moves[index];
        const Cell from = state.cell, to = board_.target(from, move);
        const unsigned tile = board_.tile_entered(move, to);
        const auto [extra_cost, layer] = layers_.after(state.layer, index, from, to, tile);
        if (layer == StateLayers::kBlocked) continue;
        if (layer >= slots_.size()) add_tables();
        const double rise = climbs ? board_.rise(from, to) : 0;
        const Amount left = budget ? budget->after(state.rank - 1, index, tile, rise) : 0;
        const uint32_t rank = budget ? static_cast<uint32_t>(left + 1) : ranks_[layer];
        const double cost = state.cost + (board_.step_cost(move, from, to) + extra_cost);
        const bool is_dominated = slots_[layer][to].dominates(cost, rank);
        *out = {cost, to, rank, parent, layer, static_cast<MoveIndex>(index)};
        out += (left != kRefused) & !is_dominated;
      }
    }
    return out;
  }

  // Logs a state, and keeps its route if that is the best so far. Gives its place in the log.
  uint32_t note(const State& state) {
    if (log_.size() == std::numeric_limits<uint32_t>::max()) throw OutOfMemory{};
    const auto id = static_cast<uint32_t>(log_.size());
    log_.push_back(state.parent ? Logged{state.parent, state.move} : Logged{state.cell, kMaxMoves});
    if (stepper_.is_goal(state.cell, layers_.mode(state.layer))) [[unlikely]] {
      offer_route(id, state.cost + query_.goal_cost(state.cell));
    }
    return id;
  }

  void offer_route(uint32_t id, double cost) {
    const double margin = tie_margin(cost);
    if (cost > best_.cost + margin || (cost >= best_.cost - margin && best_tiebreak_ == 0)) return;
    Outcome route{.status = Status::kFound, .cost = cost};
    for (; log_[id].move != kMaxMoves; id = log_[id].parent) {
      meter_.work();
      route.moves.push_back(log_[id].move);
    }
    put_in_order(route.moves, meter_);
    Cell cell = route.start = log_[id].parent;
    size_t tiebreak = 0;
    for (const MoveIndex move : route.moves) {
      meter_.work();
      cell = board_.target(cell, board_.moves[move]);
      tiebreak += world_.tiebreak(move, board_.tile_entered(board_.moves[move], cell));
    }
    if (cost >= best_.cost - margin && tiebreak >= best_tiebreak_) return;
    best_ = std::move(route);
    best_tiebreak_ = tiebreak;
  }

  const World& world_;
  const Board& board_;
  const Query& query_;
  Meter& meter_;
  Stepper stepper_;
  size_t largest_;  // the budget that the ranks count
  bool ranks_modes_;
  StateLayers layers_;
  std::map<uint32_t, Zeroed<Slot>> tables_;  // by group, or else by layer
  // By layer. No state is in the first, StateLayers::kBlocked.
  std::vector<Slot*> slots_{nullptr};
  std::vector<uint32_t> ranks_{0};
  BucketQueue<State> queue_;
  Growing<State> batch_, winners_, offers_;
  Growing<Logged> log_;
  size_t states_ = 0;
  Outcome best_{.cost = kInfinity};
  size_t best_tiebreak_ = 0;
};

}  // namespace

Outcome cost_sweep(const World& world, const Query& query, Meter& meter) {
  if (query.goal_kind == GoalKind::kOffTheMap) return {.status = Status::kGaveUp};
  world.board.find_exits(meter);
  try {
    return CostSweep(world, query, meter).run();
  } catch (const TooManyLayers&) {
    return {.status = Status::kGaveUp};
  }
}

}  // namespace rulepath
