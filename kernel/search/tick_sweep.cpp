// The cost of every state at each tick in turn, for problems in which the tick matters everywhere.
//
// Among moving walls or under a deadline nearly every (cell, tick) is of use, so plain arrays beat
// a queue: a tick's costs are the least of the last tick's, shifted by each move (Bellman-Ford).
// Each combination of a mode and budgets is a layer of those arrays.
//
// A state is dropped if its bound shows that it cannot beat a known route. A first sweep finds such
// a route quickly, by keeping only the states that look nearly the best (a beam). For a field, the
// known routes are those to every cell (see Ceilings). Where cells never open again, a state is
// also dropped unless it is cheaper than at every earlier tick.
//
// Few ticks are kept, and the route is traced by sweeping near it again.
#include "search/tick_sweep.hpp"

#include <cmath>
#include <stdexcept>

#include "bounds/ceilings.hpp"
#include "search/blocked_cells.hpp"
#include "search/chunk_loops.hpp"
#include "search/line_moves.hpp"
#include "support/widest_vectors.hpp"

namespace rulepath {
namespace {

constexpr std::array kBeamsInSteps{8.0, 64.0};
constexpr size_t kCellsPerState = 32;  // take as long as one state of breadth_first
constexpr Tick kKeptEvery = 32;
// Floats hold every whole number up to four times this. That leaves room for a start's cost, a
// route's and a bound to be added exactly.
constexpr double kLargeFloat = 0x1p22;

struct NeedsDoubles {};

// A sweep longer than this may be going round for ever.
Tick most_ticks(const Board& board) {
  return 16 * (board.shape[0] + board.shape[1] + board.shape[2]);
}

bool is_whole_below(double cost, double most) { return cost == std::floor(cost) && cost < most; }

// Whether the sums of so many steps stay whole numbers that a float holds exactly.
bool floats_hold(double step, const Board& board) {
  return is_whole_below(step, kLargeFloat / static_cast<double>(most_ticks(board)));
}

// The moves' own costs are checked as they are met.
bool floats_may_do(const Board& board, const Query& query) {
  const auto end_fits = [](double cost) { return is_whole_below(cost, kLargeFloat / 2); };
  return (!board.costs || board.costs.format == 'B') &&
         std::ranges::all_of(query.start_costs, end_fits) &&
         std::ranges::all_of(query.goal_costs, end_fits);
}

// A budget that is no more than a last tick, or kNoBudget.
size_t deadline_budget(const World& world, const Query& query) {
  const auto by_every_move = [&](const Consumption& counted) {
    return std::ranges::count(std::span(counted.by_move).first(world.board.moves.size()), 0) == 0;
  };
  for (size_t i = 0; i < query.amounts.size() && !by_every_move(world.tiebreak); ++i) {
    const Budget& budget = world.budgets[i];
    const bool by_tiles =
        budget.refills || std::ranges::max(budget.spend.by_tile) || std::ranges::max(budget.price);
    if (by_every_move(budget.spend) && !by_tiles) return i;
  }
  return StateLayers::kNoBudget;
}

// A vector holds twice as many floats as doubles.
template <class Cost>
class TickSweep {
  using Lines = CostLines<Cost>;
  using Line = Lines::Line;
  using Snapshot = Lines::Snapshot;
  static constexpr Cost kNone = Lines::kNone;
  static constexpr bool kIsWhole = sizeof(Cost) < sizeof(double);

 public:
  TickSweep(const World& world, const Query& query, Meter& meter)
      : world_(world),
        board_(world.board),
        query_(query),
        meter_(meter),
        stepper_(world, query),
        face_(board_, world.clocks, false),
        deadline_(deadline_budget(world, query)),
        layers_(world, query, deadline_, meter),
        guide_(query, meter),
        moves_(world, query, layers_, guide_, meter),
        blocked_(world, moves_.tiles().is_odd(), moves_.width(), meter),
        lines_(board_, moves_.reach(), meter),
        terrain_(meter, static_cast<size_t>(everywhere_.lines.last) * moves_.width()) {
    for (Cell cell = 0, line = 0; cell < board_.size; ++line) {
      meter.work(1 + moves_.width() / 16);
      Cost* const out = &terrain_[line * moves_.width()];
      for (int64_t col = 0; col < cols_; ++col, ++cell) {
        out[col] = static_cast<Cost>(board_.costs ? board_.costs[cell] : 1);
      }
    }
  }

  Outcome run() {
    Outcome outcome = query_.field ? find_field() : find_route();
    outcome.states = effort();
    return outcome;
  }

 private:
  struct Place {
    LayerId layer;
    Cell cell;
  };

  struct Arrival {
    double cost = kInfinity;
    Tick ticks = 0;
    Place place{};
  };

  size_t effort() const { return cells_swept_ / kCellsPerState; }

  // Even a visit to no cell takes about as long as a chunk.
  void charge_cells(size_t cells) {
    cells_swept_ += cells + kChunk;
    meter_.work(1 + cells / 64);
  }

  Outcome find_field() {
    return {.status = sweep(kInfinity) ? Status::kExhausted : Status::kGaveUp};
  }

  Outcome find_route() {
    const auto sides = static_cast<double>(board_.shape[0] + board_.shape[1] + cols_);
    const double usual_step = std::max(outlook(query_.starts[0], StateLayers::kFirst) / sides,
                                       board_.moves[0].cost * board_.lowest_cost);
    for (const double steps : kBeamsInSteps) {
      if (best_.cost == kInfinity && !sweep(steps * usual_step)) return {.status = Status::kGaveUp};
    }
    // The beam kept no ticks, so its route must be found again.
    const double in_beam = std::exchange(best_, {}).cost;
    known_ = just_above(in_beam);
    // If rounding ever lost that route, another strategy must answer.
    if (!sweep(kInfinity) || best_.cost > just_above(in_beam)) return {.status = Status::kGaveUp};
    return best_.cost < kInfinity ? trace() : Outcome{};
  }

  // Bounds with prices are off by a little.
  static double just_above(double cost) {
    return kIsWhole ? cost + 1 : std::nextafter(cost * (1 + 0x1p-28), kInfinity);
  }

  // False if it gave up.
  bool sweep(double beam) {
    const Tick last = deadline_ < query_.amounts.size() ? query_.amounts[deadline_] : -1;
    std::optional<Snapshot> a_period_ago;
    begin();
    for (Tick ticks = 0; ticks < most_ticks(board_) && effort() <= query_.state_limit; ++ticks) {
      for (const Line* line : lines_.live()) {
        query_.field ? note_costs(*line) : note_arrivals(*line, ticks);
      }
      if (lines_.live().empty() || ticks == last || only_repeats(ticks, a_period_ago)) return true;
      if (query_.field) {
        lower_ceilings();
      } else if (beam == kInfinity && ticks % kKeptEvery == 0) {
        kept_.emplace_back(lines_, meter_);
      }
      advance(ticks, everywhere_, ticks ? std::min(known_, lowest_bound_ + beam) : known_);
    }
    return false;
  }

  void begin() {
    lines_.spend([](Line&) {});
    lines_.forget_lowest();
    for (size_t i = 0; i < query_.starts.size(); ++i) {
      meter_.work();
      const Cell start = query_.starts[i];
      lines_.offer_one(StateLayers::kFirst, start / cols_, start % cols_,
                       static_cast<Cost>(query_.start_cost(i)));
    }
    lines_.turn([&](Line& line) { return line.offered & everywhere_.cols; });
  }

  // Makes one action from every state, into a window. It keeps the bounds below `most`.
  void advance(Tick ticks, const Window& window, double most) {
    face_.set(query_.tick + ticks);
    blocked_.set(query_.tick + ticks);
    lines_.spend([&](Line& line) {
      offer_shifts(line, window);
      offer_singles(line);
    });
    const auto limit = static_cast<Cost>(kIsWhole ? std::ceil(most) : most);
    lowest_bound_ = kNone;
    lines_.turn([&](Line& line) {
      find_bounds(line);
      return sift(line, blocked_.along(line.number, line.offered), limit);
    });
  }

  RULEPATH_WIDEST_VECTORS void offer_chunks(Cost* out, const Cost* from, size_t base, Range cols,
                                            const LineMoves::Shift& shift) {
    const Cost* const terrain = &terrain_[base];
    const int8_t* const closed = shift.closed + base;
    const auto per_terrain = static_cast<Cost>(shift.cost_per_terrain);
    const auto fixed = static_cast<Cost>(shift.fixed_cost);
    for (int64_t at = cols.first; at < cols.last; at += kChunk) {
      offer_chunk(out + at, from + at, terrain + at, closed + at, per_terrain, fixed);
    }
  }

  void offer_shifts(const Line& from, const Window& window) {
    const bool is_new = !std::exchange(is_checked_[from.layer], true);
    for (const LineMoves::Shift& shift : moves_.shifts_from(from.layer)) {
      if (is_new) check_step(shift.cost_per_terrain, shift.fixed_cost);
      const int64_t line = from.number + shift.lines;
      const Range cols = (from.live + shift.cols) & window.cols;
      if (cols.empty() || !window.lines.holds(line) || face_.shuts(shift.tile)) continue;
      offer_chunks(lines_.offer_to(shift.into, line, cols).next, from.now - shift.cols,
                   static_cast<size_t>(line) * moves_.width(), whole_chunks(cols), shift);
    }
  }

  void offer_singles(const Line& from) {
    const std::span<const LineMoves::Single> singles = moves_.singles_from(from.number);
    if (!singles.empty()) charge_cells(4 * singles.size());
    for (const LineMoves::Single& step : singles) {
      const Cost so_far = from.now[step.from - from.number * cols_];
      if (so_far == kNone) continue;
      const auto [cost, into] = make(from.layer, step);
      if (into != StateLayers::kBlocked) {
        lines_.offer_one(into, step.to / cols_, step.to % cols_, so_far + cost);
      }
    }
  }

  // The cost of a step and the layer after it, at the tick that `face_` is set to.
  std::pair<Cost, LayerId> make(LayerId layer, const LineMoves::Single& step) {
    const Move& move = board_.moves[step.move];
    charge_cells(4 * kChunk);
    if (!face_.allows(step.from, step.to, board_.tile_entered(move, step.to))) {
      return {kNone, StateLayers::kBlocked};
    }
    const auto [extra_cost, into] = moves_.after(layer, step);
    check_step(move.cost, extra_cost);
    return {static_cast<Cost>(board_.step_cost(move, step.to) + extra_cost), into};
  }

  void check_step(double per_terrain, double fixed) const {
    if (kIsWhole && !(floats_hold(per_terrain, board_) && floats_hold(fixed, board_) &&
                      floats_hold(per_terrain * (board_.costs ? 255 : 1), board_))) {
      throw NeedsDoubles{};
    }
  }

  RULEPATH_WIDEST_VECTORS Range sift(Line& line, const uint8_t* blocked, Cost limit) {
    charge_cells(line.offered.size());
    Range live;
    for (int64_t at = line.offered.first; at < line.offered.last; at += kChunk) {
      if (earlier_is_better_) keep_cheaper(line.next + at, line.lowest + at);
      const Cost lowest = keep_promising(line.next + at, line.to_goal + at, blocked + at, limit);
      lowest_bound_ = std::min(lowest_bound_, lowest);
      if (lowest < kNone) live = {live.empty() ? at : live.first, at + kChunk};
    }
    // With its empty ends trimmed, a shifted range seldom spills into a further chunk.
    for (int64_t i = 0; i < moves_.reach() && !live.empty(); ++i) {
      live.first += line.next[live.first] == kNone;
      live.last -= line.next[live.last - 1] == kNone;
    }
    return live;
  }

  double outlook(Cell cell, LayerId layer) const {
    if (query_.field) return ceilings_ ? ceilings_->below_top(cell) : 0;
    return guide_(cell, layers_.mode(layer), layers_.amounts(layer).data(), 0).cost;
  }

  // Most of a layer is never reached, so its bounds are looked up when needed.
  void find_bounds(Line& line) {
    const Range had = line.bounded.empty() ? Range{} + line.offered.first : line.bounded;
    line.bounded = had | line.offered;
    for (const Range added :
         {Range{line.bounded.first, had.first}, Range{had.last, line.bounded.last}}) {
      if (!added.empty()) charge_cells(16 * added.size());
      for (int64_t col = added.first; col < std::min(added.last, cols_); ++col) {
        const double cost = outlook(static_cast<Cell>(line.number * cols_ + col), line.layer);
        const bool rounds = kIsWhole && cost < kInfinity;
        line.to_goal[col] =
            static_cast<Cost>(rounds ? std::floor(std::min(cost, kLargeFloat)) : cost);
      }
    }
  }

  RULEPATH_WIDEST_VECTORS void note_costs(const Line& line) {
    const Cost* __restrict costs = line.now;
    double* __restrict field = query_.field + line.number * cols_;
    for (int64_t i = line.live.first, last = std::min(line.live.last, cols_); i < last; ++i) {
      const double cost = costs[i];
      field[i] = cost < field[i] ? cost : field[i];
    }
  }

  // That takes as long as some ticks over the whole map, so it is done ever more seldom.
  void lower_ceilings() {
    if (cells_swept_ < next_ceilings_) return;
    next_ceilings_ = cells_swept_ + cells_swept_ / 2 + size_t{64} * board_.size;
    if (!query_.field_has_all_cells && !CellsToReach(world_, query_, meter_).none_left()) return;
    if (ceilings_) meter_.refund(board_.size * CostField::kBytesPerState);
    const double top = ceilings_.emplace(world_, query_, meter_).top();
    if (kIsWhole && top >= kLargeFloat) throw NeedsDoubles{};
    known_ = top + (kIsWhole ? 0 : tie_margin(top));
    lines_.forget_bounds();
  }

  // True once no state costs less than it did some whole periods ago, so that costs fall no more.
  bool only_repeats(Tick ticks, std::optional<Snapshot>& before) {
    const Tick period = face_.period(), gap = (kKeptEvery + period - 1) / period * period;
    if (earlier_is_better_ || query_.tick + ticks < face_.horizon() || ticks % gap) return false;
    int64_t cheaper = 0;
    for (const Line* line : lines_.live()) {
      charge_cells(line->live.size());
      const auto is_reached = [](Cost cost) { return cost < kNone; };
      cheaper +=
          std::count_if(line->now + line->live.first, line->now + line->live.last, is_reached);
    }
    for (size_t i = 0; before && i < before->parts().size(); ++i) {
      const auto& part = before->parts()[i];
      charge_cells(part.cols.size());
      for (int64_t col = part.cols.first; col < part.cols.last; ++col) {
        const Cost cost = part.line->now[col];
        cheaper -= (cost < kNone) & (before->at(part, col) <= cost);
      }
    }
    before.emplace(lines_, meter_);
    return cheaper == 0;
  }

  void note_arrivals(const Line& line, Tick ticks) {
    const int64_t base = line.number * cols_;
    const auto note = [&](int64_t cell) {
      const auto goal = static_cast<Cell>(cell);
      const double cost = line.now[cell - base] + query_.goal_cost(goal), margin = tie_margin(cost);
      const size_t tiebreak = layers_.tiebreak(line.layer);
      const bool ties_better = cost <= best_.cost + margin && cost < kInfinity &&
                               tiebreak < layers_.tiebreak(best_.place.layer);
      if (!(cost < best_.cost - margin || ties_better)) return;
      if (!stepper_.is_goal(goal, layers_.mode(line.layer))) return;
      best_ = {cost, ticks, {line.layer, goal}};
      known_ = std::min(known_, tiebreak ? just_above(cost) : cost - margin);
    };
    const Range cells = (line.live & everywhere_.cols) + base;
    if (query_.goal_kind == GoalKind::kAnywhere) {
      charge_cells(4 * cells.size());
      note(std::min_element(line.now + line.live.first, line.now + line.live.last) - line.now +
           base);
    }
    auto goal = std::ranges::lower_bound(query_.goals, cells.first);
    for (; goal != query_.goals.end() && *goal < cells.last; ++goal) {
      charge_cells(0);
      note(*goal);
    }
  }

  Outcome trace() {
    auto [cost, ticks, place] = best_;
    Outcome outcome{.status = Status::kFound, .cost = cost};
    outcome.moves.resize(static_cast<size_t>(ticks));
    earlier_is_better_ = false;
    for (; !kept_.empty(); kept_.pop_back()) {
      const Tick first = static_cast<Tick>(kept_.size() - 1) * kKeptEvery;
      if (first >= ticks) continue;
      std::deque<Snapshot> between = sweep_again(first, ticks, place.cell);
      for (; ticks > first; between.pop_back()) {
        face_.set(query_.tick + --ticks);
        outcome.moves[static_cast<size_t>(ticks)] = step_back(place, between.back());
      }
    }
    outcome.start = place.cell;
    return outcome;
  }

  // The ticks [first, last), as far as they can lead to a cell. `first` is the last one kept.
  std::deque<Snapshot> sweep_again(Tick first, Tick last, Cell cell) {
    std::vector<Window> windows{{Range{0, 1} + cell / cols_, Range{0, 1} + cell % cols_}};
    for (Tick ticks = first; ticks < last; ++ticks)
      windows.push_back(moves_.leading_to(windows.back()));
    lines_.spend([](Line&) {});
    for (const auto& part : kept_.back().parts()) {
      const Range cols = part.cols & windows.back().cols;
      if (cols.empty() || !windows.back().lines.holds(part.line->number)) continue;
      charge_cells(cols.size());
      Line& line = lines_.offer_to(part.line->layer, part.line->number, cols);
      for (int64_t col = cols.first; col < cols.last; ++col)
        line.next[col] = kept_.back().at(part, col);
    }
    lines_.turn([&](Line& line) { return line.offered & everywhere_.cols; });
    std::deque<Snapshot> between;
    for (Tick ticks = first; ticks < last; ++ticks) {
      between.emplace_back(lines_, meter_);
      windows.pop_back();
      advance(ticks, windows.back(), just_above(best_.cost));
    }
    return between;
  }

  // Moves `place` to the one in `before` from which it is cheapest, and gives that move.
  MoveIndex step_back(Place& place, const Snapshot& before) {
    const Place end = place;
    Cost least = kNone;
    MoveIndex best = 0;
    moves_.tiles().predecessors().each(end.cell, [&](Cell from, size_t move) {
      meter_.work(1 + before.parts().size() / 16);
      const int64_t line = from / cols_, col = from % cols_;
      for (const auto& part : before.parts()) {
        if (part.line->number != line || before.at(part, col) == kNone) continue;
        const auto [cost, into] =
            make(part.line->layer, {from, end.cell, static_cast<MoveIndex>(move)});
        if (into != end.layer || before.at(part, col) + cost >= least) continue;
        least = before.at(part, col) + cost;
        place = {part.line->layer, from};
        best = static_cast<MoveIndex>(move);
      }
    });
    if (least == kNone) throw std::logic_error("a swept state has no predecessor");
    return best;
  }

  const World& world_;
  const Board& board_;
  const Query& query_;
  Meter& meter_;
  const int64_t cols_ = board_.shape[2];
  const Window everywhere_{{0, board_.size / cols_}, {0, cols_}};
  Stepper stepper_;
  ClockFace face_;
  size_t deadline_;
  StateLayers layers_;
  Guide guide_;
  LineMoves moves_;
  BlockedCells blocked_;
  Lines lines_;
  Zeroed<Cost> terrain_;  // by line * width + column
  std::array<bool, StateLayers::kMostLayers + 2> is_checked_{};
  bool earlier_is_better_ = !face_.phased();
  std::optional<Ceilings> ceilings_;
  std::deque<Snapshot> kept_;
  Cost lowest_bound_ = 0;     // on a route by any state of the latest tick
  double known_ = kInfinity;  // a route must cost less than this to be of use
  size_t cells_swept_ = 0, next_ceilings_ = 0;
  Arrival best_;
};

Outcome in_floats_or_doubles(const World& world, const Query& query, Meter& meter) {
  try {
    if (floats_may_do(world.board, query)) return TickSweep<float>(world, query, meter).run();
  } catch (const NeedsDoubles&) {
    // A field keeps what it has, since those are the exact costs of some routes.
  }
  return TickSweep<double>(world, query, meter).run();
}

}  // namespace

Outcome tick_sweep(const World& world, const Query& query, Meter& meter) {
  const bool has_goal =
      query.goal_kind == GoalKind::kCells || query.goal_kind == GoalKind::kAnywhere;
  if (!has_goal && !query.field) return {.status = Status::kGaveUp};
  try {
    if (query.field || !query.bounds.empty()) return in_floats_or_doubles(world, query, meter);
    const Bound bare(world, query, {{}, std::vector<double>(query.amounts.size() + 1)}, meter);
    Query guided = query;
    guided.bounds = {&bare};
    guided.whole_costs = false;
    return in_floats_or_doubles(world, guided, meter);
  } catch (const TooManyLayers&) {
    return {.status = Status::kGaveUp};
  }
}

}  // namespace rulepath
