// The cost of every cell at each tick in turn, for uneven costs among walls that move everywhere.
//
// There nearly every (cell, tick) matters, so plain arrays beat a queue: a tick's costs are the
// least of the last tick's, shifted by each move. A cell is dropped if even the bare board could
// not finish from it more cheaply than a known route. A first sweep finds such a route quickly,
// by keeping only the cells that look nearly the best (a beam).
//
// For a field, the known routes are those to every cell (see Ceilings). If some cell stays out of
// reach, the sweep ends when a whole period of the clocks has lowered no cost.
#include "search/tick_sweep.hpp"

#include <bit>
#include <cmath>

#include "bounds/ceilings.hpp"
#include "support/tolerance.hpp"
#include "support/widest_vectors.hpp"

namespace rulepath {
namespace {

constexpr double kBeamInSteps = 8;
constexpr int64_t kVectorCells = 32;
constexpr size_t kCellsPerState = 8;  // take as long as one state of breadth_first
constexpr Tick kFewestTicksBetweenChecks = 32;

// A sweep longer than this may be going round for ever.
Tick most_ticks(const Board& board) {
  return 16 * (board.shape[0] + board.shape[1] + board.shape[2]);
}

// Whether every cost in a sweep is a whole number that a float holds exactly.
bool floats_are_exact(const Board& board, const Query& query) {
  if (board.costs && board.costs.format != 'B') return false;
  const auto is_whole_below = [](double cost, double most) {
    return cost == std::floor(cost) && cost < most;
  };
  const double most_per_move =
      0x1p23 / static_cast<double>(most_ticks(board)) / (board.costs ? 255 : 1);
  const auto end_fits = [&](double cost) { return is_whole_below(cost, 0x1p22); };
  return std::ranges::all_of(
             board.moves,
             [&](const Move& move) { return is_whole_below(move.cost, most_per_move); }) &&
         std::ranges::all_of(query.start_costs, end_fits) &&
         std::ranges::all_of(query.goal_costs, end_fits);
}

// A vector holds twice as many floats as doubles.
template <class Cost>
class TickSweep {
  // Costs are compared by their bits, which order as the numbers do.
  using Bits = std::conditional_t<sizeof(Cost) == 4, int32_t, int64_t>;
  static constexpr Cost kNone = std::numeric_limits<Cost>::infinity();

 public:
  TickSweep(const World& world, const Query& query, Meter& meter)
      : world_(world),
        board_(world.board),
        clocks_(world.clocks),
        query_(query),
        meter_(meter),
        cols_(board_.shape[2]),
        lines_(board_.size / cols_),
        search_(world, query, bare_, nullptr, meter),
        to_goal_(meter),
        terrain_(meter),
        now_(meter),
        next_(meter),
        a_period_ago_(meter),
        log_(meter),
        runs_(meter),
        least_(meter, static_cast<size_t>(cols_)),
        by_move_(meter, static_cast<size_t>(cols_)),
        entries_(meter, static_cast<size_t>(cols_)),
        blocked_(meter, static_cast<size_t>(cols_)) {
    search_.begin();
    for (const Cell goal : query.goals) search_.add_target(goal, 0, query.goal_cost(goal));
    const PerCell<double> to_goal = search_.finish().costs;
    for (Cell cell = 0; cell < board_.size; ++cell) {
      meter.work();
      to_goal_.push_back(query.field ? 0 : static_cast<Cost>(to_goal[cell]));
      terrain_.push_back(
          board_.costs && search_.is_usable(cell) ? static_cast<Cost>(board_.costs[cell]) : 1);
    }
    for (const ShiftedLayer& layer : clocks_.shifted) {
      uint8_t* const walls = walls_.emplace_back(meter, board_.size).data();
      meter.in_slices(board_.size, [&](size_t first, size_t last) {
        std::transform(board_.tiles + first, board_.tiles + last, walls + first,
                       [&](uint8_t tile) { return layer.tiles[tile]; });
      });
    }
  }

  Outcome run() {
    const Cell start = query_.starts[0];
    const auto sides = static_cast<double>(board_.shape[0] + board_.shape[1] + cols_);
    const double step =
        std::max(to_goal_[start] / sides, board_.moves[0].cost * board_.lowest_cost);
    const bool done = (query_.field || sweep(kBeamInSteps * step)) && sweep(kInfinity);
    best_.status = done ? best_.status : Status::kGaveUp;
    best_.states = cells_swept_ / kCellsPerState;
    return best_;
  }

 private:
  // The columns [first, last) of a line, outside which no cell has a cost.
  struct Run {
    int64_t first = 0, last = 0;
    size_t logged = 0;  // where its moves begin in the log

    bool empty() const { return first >= last; }
  };

  // False if it gave up.
  bool sweep(double beam) {
    const auto lines = static_cast<size_t>(lines_);
    for (Growing<Cost>* frame : {&now_, &next_}) {
      frame->clear();
      frame->append(board_.size, kNone);
    }
    log_.clear();
    runs_.clear();
    runs_.append(2 * lines, {});  // for the tick before the first, too
    for (size_t i = 0; i < query_.starts.size(); ++i) {
      now_[query_.starts[i]] = static_cast<Cost>(query_.start_cost(i));
      runs_[lines + query_.starts[i] / static_cast<size_t>(cols_)] = {0, cols_};
    }
    for (Tick ticks = 0; ticks < most_ticks(board_); ++ticks) {
      query_.field ? note_costs() : note_arrivals(ticks);
      if (query_.field && only_repeats(ticks)) return true;
      if (cells_swept_ / kCellsPerState > query_.state_limit) return false;
      const double most = ticks ? std::min(known_, lowest_bound_ + beam) : known_;
      const auto limit = static_cast<Cost>(sizeof(Cost) < sizeof(most) ? std::ceil(most) : most);
      lowest_bound_ = kNone;
      runs_.append(lines, {});
      ways_.clear();
      for (const Tick tick : {query_.tick + ticks, query_.tick + ticks + 1}) {
        for (const ShiftedLayer& layer : clocks_.shifted) ways_.push_back(layer.travel(tick));
      }
      meter_.work(lines / 16);
      for (int64_t line = 0; line < lines_; ++line) advance(line, query_.tick + ticks, limit);
      if (lowest_bound_ == kInfinity) return true;
      now_.swap(next_);
    }
    return false;
  }

  Run& run_of(int64_t line, int64_t ticks_ago) {
    return *(runs_.end() - (ticks_ago + 1) * lines_ + line);
  }

  int64_t lines_crossed(const Move& move) const {
    return move.offset[0] * board_.shape[1] + move.offset[1];
  }

  // The part of a line that a move reaches from the last tick's costs.
  Run reach(int64_t line, const Move& move) {
    const int64_t source = line - lines_crossed(move);
    if (source < 0 || source >= lines_) return {};
    const Run& from = run_of(source, 1);
    return {std::max<int64_t>(from.first + move.offset[2], 0),
            std::min(from.last + move.offset[2], cols_)};
  }

  RULEPATH_WIDEST_VECTORS void advance(int64_t line, Tick tick, Cost limit) {
    const int64_t base = line * cols_;
    Cost* const out = next_.begin() + base;
    std::fill(out + run_of(line, 2).first, out + run_of(line, 2).last, kNone);
    Run run{cols_, 0};
    for (const Move& move : board_.moves) {
      if (const Run part = reach(line, move); !part.empty()) {
        run = {std::min(run.first, part.first), std::max(run.last, part.last)};
      }
    }
    if (run.empty()) return;
    // Whole vectors are much quicker than the cells left over.
    const int64_t width = (run.last - run.first + kVectorCells - 1) / kVectorCells * kVectorCells;
    run.last = std::min(run.first + width, cols_);
    run.first = std::max<int64_t>(run.last - width, 0);
    meter_.work(1 + static_cast<size_t>(run.last - run.first) / 16);
    cells_swept_ += static_cast<size_t>(run.last - run.first) + kCellsPerState;
    std::fill(least_.data() + run.first, least_.data() + run.last, kNone);
    for (size_t index = 0; index < board_.moves.size(); ++index) {
      if (index % 8 == 0) widen_entries(base, run, index / 8, tick);
      offer(line, run, index);
    }
    mark_blocked(line, run, tick);
    keep_promising(base, run, limit);
    while (!run.empty() && out[run.first] == kInfinity) ++run.first;
    while (!run.empty() && out[run.last - 1] == kInfinity) --run.last;
    run.logged = log_.size();
    run_of(line, 0) = run;
    if (query_.field) return;
    MoveIndex* const moves = log_.room_for(static_cast<size_t>(run.last - run.first) + 1);
    log_.set_end(std::transform(by_move_.data() + run.first, by_move_.data() + run.last, moves,
                                [](Bits index) { return static_cast<MoveIndex>(index); }));
  }

  // The loops below are kept this plain so that compilers vectorise them.

  // Bytes beside wider numbers would slow the loop of each move.
  void widen_entries(int64_t base, const Run& run, size_t group, Tick tick) {
    const uint8_t* __restrict bytes = search_.predecessors().plane(group) + base;
    Bits* __restrict entries = entries_.data();
    for (int64_t i = run.first, last = run.last; i < last; ++i) entries[i] = bytes[i];
    if (!clocks_.opening) return;
    // The walker may stay on a start that is not open yet.
    Bits on_the_spot = 0;
    for (size_t move = 8 * group; move < std::min(8 * group + 8, board_.moves.size()); ++move) {
      on_the_spot |= Bits{!board_.moves[move].enters()} << move % 8;
    }
    const auto* __restrict opening = clocks_.opening + base;
    for (int64_t i = run.first, last = run.last; i < last; ++i) {
      entries[i] &= on_the_spot | -Bits{opening[i] <= tick + 1};
    }
  }

  void offer(int64_t line, const Run& run, size_t index) {
    const Move& move = board_.moves[index];
    if (reach(line, move).empty()) return;
    const Run part{std::max(run.first, move.offset[2]), std::min(run.last, cols_ + move.offset[2])};
    const int64_t to = line * cols_ + part.first, count = part.last - part.first;
    const Cost* __restrict from =
        now_.begin() + (to - lines_crossed(move) * cols_ - move.offset[2]);
    const Cost* __restrict terrain = terrain_.begin() + to;
    const Bits* __restrict entries = entries_.data() + part.first;
    Cost* __restrict least = least_.data() + part.first;
    Bits* __restrict by_move = by_move_.data() + part.first;
    const auto per_terrain = static_cast<Cost>(move.enters() ? move.cost : 0);
    const auto fixed = static_cast<Cost>(move.enters() ? 0 : move.cost);
    const Bits bit = 1 << index % 8;
    for (int64_t i = 0; i < count; ++i) {
      const Cost cost = from[i] + (per_terrain * terrain[i] + fixed);
      const Bits offered = std::bit_cast<Bits>(cost), known = std::bit_cast<Bits>(least[i]);
      const Bits better = -Bits{offered < known} & -Bits{(entries[i] & bit) != 0};
      least[i] = std::bit_cast<Cost>(known ^ ((known ^ offered) & better));
      by_move[i] ^= (by_move[i] ^ static_cast<Bits>(index)) & better;
    }
  }

  void keep_promising(int64_t base, const Run& run, Cost limit) {
    constexpr auto kNoBits = std::bit_cast<Bits>(kNone);
    const Cost* __restrict least = least_.data();
    const Cost* __restrict to_goal = to_goal_.begin() + base;
    const uint8_t* __restrict blocked = blocked_.data();
    Cost* __restrict out = next_.begin() + base;
    const auto most = std::bit_cast<Bits>(limit);
    auto lowest = std::bit_cast<Bits>(lowest_bound_);
    for (int64_t i = run.first, last = run.last; i < last; ++i) {
      const auto bound = std::bit_cast<Bits>(least[i] + to_goal[i]);
      const Bits kept = -Bits{bound < most} & -Bits{blocked[i] == 0};
      out[i] = std::bit_cast<Cost>(kNoBits ^ ((kNoBits ^ std::bit_cast<Bits>(least[i])) & kept));
      lowest = std::min(lowest, kNoBits ^ ((kNoBits ^ bound) & kept));
    }
    lowest_bound_ = std::bit_cast<Cost>(lowest);
  }

  void block(const uint8_t* __restrict cells, int64_t first, int64_t last) {
    uint8_t* __restrict blocked = blocked_.data() + first;
    for (int64_t i = 0; i < last - first; ++i) blocked[i] |= cells[i];
  }

  // The cells of a run on which an action that starts at `tick` may not end; see ClockFace.
  void mark_blocked(int64_t line, const Run& run, Tick tick) {
    const int64_t base = line * cols_;
    std::fill(blocked_.data() + run.first, blocked_.data() + run.last, uint8_t{0});
    for (int64_t i = run.first; !clocks_.closing.empty() && i < run.last; ++i) {
      blocked_.data()[i] = clocks_.closing.data()[base + i] <= tick + 1;
    }
    for (const Frames& frames : clocks_.frames) {
      const Tick frame =
          frames.repeats ? (tick + 1) % frames.count : std::min(tick + 1, frames.count - 1);
      block(frames.blocked + frame * board_.size + base + run.first, run.first, run.last);
    }
    for (size_t number = 0; number < walls_.size(); ++number) {
      block_shifted(number, line, run, ways_[number + walls_.size()]);
      if (clocks_.shifted[number].also_before) block_shifted(number, line, run, ways_[number]);
    }
  }

  void block_shifted(size_t number, int64_t line, const Run& run, const Point& way) {
    const auto block_run = [&](int64_t first, int64_t last, int64_t source) {
      const int64_t from = std::max(first, run.first), to = std::min(last, run.last);
      if (from < to) block(walls_[number].data() + (source + from - first), from, to);
    };
    clocks_.shifted[number].each_run_over(board_, line, way, block_run);
  }

  RULEPATH_WIDEST_VECTORS void note_costs() {
    for (int64_t line = 0; line < lines_; ++line) {
      const Cost* __restrict costs = now_.begin() + line * cols_;
      double* __restrict field = query_.field + line * cols_;
      for (int64_t i = run_of(line, 0).first, last = run_of(line, 0).last; i < last; ++i) {
        const double cost = costs[i];
        field[i] = cost < field[i] ? cost : field[i];
      }
    }
    if (cells_swept_ >= next_ceilings_) lower_ceilings();
  }

  // That takes as long as some ticks over the whole map, so it is done ever more seldom.
  void lower_ceilings() {
    next_ceilings_ = cells_swept_ + cells_swept_ / 2 + size_t{64} * board_.size;
    if (!query_.field_has_all_cells && !CellsToReach(world_, query_, meter_).none_left()) return;
    const Ceilings ceilings(world_, query_, meter_);
    meter_.refund(board_.size * CostField::kBytesPerState);  // they are not kept
    constexpr bool kIsWhole = sizeof(Cost) < sizeof(double);
    if (kIsWhole && ceilings.top() >= 0x1p23) return;
    known_ = ceilings.top() + (kIsWhole ? 0 : tie_margin(ceilings.top()));
    for (Cell cell = 0; cell < board_.size; ++cell) {
      meter_.work();
      to_goal_[cell] = static_cast<Cost>(ceilings.below_top(cell));
    }
  }

  // True once no cell costs less than it did some whole periods ago, so that costs fall no more.
  bool only_repeats(Tick ticks) {
    const Tick period = clocks_.period;
    const Tick gap = (kFewestTicksBetweenChecks + period - 1) / period * period;
    if (query_.tick + ticks < clocks_.horizon || ticks % gap) return false;
    bool repeats = !a_period_ago_.empty();
    if (!repeats) a_period_ago_.append(board_.size, kNone);
    meter_.in_slices(board_.size, [&](size_t first, size_t last) {
      for (size_t cell = first; cell < last; ++cell) {
        repeats &= std::exchange(a_period_ago_[cell], now_[cell]) <= now_[cell];
      }
    });
    return repeats;
  }

  void note_arrivals(Tick ticks) {
    meter_.work(1 + query_.goals.size() / 16);
    for (size_t i = 0; i < query_.goals.size(); ++i) {
      const Cell goal = query_.goals[i];
      const double cost = now_[goal] + (query_.goal_costs.empty() ? 0 : query_.goal_costs[i]);
      if (cost < (best_.status == Status::kFound ? best_.cost : kInfinity))
        trace(goal, cost, ticks);
    }
  }

  void trace(Cell cell, double cost, Tick ticks) {
    best_ = {.status = Status::kFound, .cost = cost};
    known_ = cost - tie_margin(cost);
    best_.moves.resize(static_cast<size_t>(ticks));
    for (Tick ago = 0; ago < ticks; ++ago) {
      meter_.work();
      const Run& run = run_of(cell / cols_, ago);
      const MoveIndex move = log_[run.logged + static_cast<size_t>(cell % cols_ - run.first)];
      best_.moves[static_cast<size_t>(ticks - 1 - ago)] = move;
      cell -= board_.moves[move].delta;
    }
    best_.start = cell;
  }

  const World& world_;
  const Board& board_;
  const Clocks& clocks_;
  const Query& query_;
  Meter& meter_;
  int64_t cols_, lines_;
  Relaxation bare_{{}, {0}};
  BackwardSearch search_;
  std::vector<Zeroed<uint8_t>> walls_;  // of each shifted layer, at tick 0
  std::vector<Point> ways_;  // how far each has gone before this tick's shift, then after it
  Growing<Cost> to_goal_, terrain_, now_, next_, a_period_ago_;
  Growing<MoveIndex> log_;  // the last move to each cell of each run
  Growing<Run> runs_;       // by tick and line
  // For the line in hand.
  Zeroed<Cost> least_;
  Zeroed<Bits> by_move_, entries_;
  Zeroed<uint8_t> blocked_;
  Cost lowest_bound_ = 0;     // on a route by any cell of the latest tick
  double known_ = kInfinity;  // a route must cost less than this to be of use
  size_t cells_swept_ = 0, next_ceilings_ = 0;
  Outcome best_;
};

}  // namespace

Outcome tick_sweep(const World& world, const Query& query, Meter& meter) {
  if (query.goal_kind != GoalKind::kCells && !query.field) return {.status = Status::kGaveUp};
  if (floats_are_exact(world.board, query)) return TickSweep<float>(world, query, meter).run();
  return TickSweep<double>(world, query, meter).run();
}

}  // namespace rulepath
