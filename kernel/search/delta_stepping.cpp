// Dijkstra's search by delta-stepping, over cells alone, for any offsets, move costs and entry
// costs.
//
// The queue hands out labels in batches whose order does not matter. That lets each stage run over
// many labels at once, without the branches that random costs make unpredictable, and lets their
// cache misses overlap.
#include <bit>
#include <stdexcept>

#include "search/cost_buckets.hpp"
#include "search/move_filter.hpp"
#include "support/bucket_queue.hpp"

namespace rulepath {
namespace {

using Label = CellLabel;

// Buckets as wide as nearly every step is dear, judged by a sample of the cells.
BucketQueue<Label> queue_for(const Board& board, Meter& meter) {
  std::vector<double> entries, moves;
  for (uint64_t draw = 0; board.costs && draw < 64; ++draw) {
    const auto cell = static_cast<Cell>((draw * 0x9e3779b9 & 0xffffffff) * board.size >> 32);
    if (board.enterable[board.tiles[cell]] && board.costs[cell] > 0) {
      entries.push_back(board.costs[cell]);
    }
  }
  for (const Move& move : board.moves) {
    if (move.cost > 0) moves.push_back(move.cost);
  }
  for (std::vector<double>* costs : {&entries, &moves}) {
    if (costs->empty()) costs->push_back(1);
    std::ranges::sort(*costs);
  }
  return {meter, moves.front() * entries[entries.size() / 16], moves.back() * entries.back()};
}

class DeltaStepping {
 public:
  enum Direction { kForwards, kBackwards };

  // Without a `field` the search keeps costs of its own, and without `moves` it keeps none.
  DeltaStepping(const Board& board, Direction direction, double* field, MoveIndex* moves,
                Meter& meter)
      : board_(board),
        backwards_(direction == kBackwards),
        meter_(meter),
        moves_at_(board, board.table<Exits>(meter).planes()),
        own_costs_(meter, field ? 1 : board.size),
        best_{field ? field : own_costs_.data(), field ? 0 : std::bit_cast<uint64_t>(kInfinity)},
        moves_(moves),
        filter_(board, best_, backwards_),
        queue_(queue_for(board, meter)),
        batch_(meter),
        trials_(board),
        found_(kChunk * board.moves.size() + 1) {
    for (const Move& move : board.moves)
      steps_.push_back({move.cost, backwards_ ? 0 - move.delta : move.delta});
  }

  void add_source(Cell cell, double cost) {
    meter_.work();
    if (!best_.exceeds(cell, cost)) return;
    best_.set(cell, cost);
    queue_.push({cost, cell, kNoMove});
  }

  // Takes the next batch from the queue. False when the search has reached all that it can.
  bool next_batch() { return queue_.pop(batch_); }

  // Whether the cells within this cost all have their least cost and their move.
  bool has_settled(double cost) const { return queue_.has_passed(cost); }

  // Expands the batch, and shows each label that is still its cell's best to `visit`.
  template <class Visit>
  void expand_batch(Visit&& visit) {
    for (size_t first = 0; first < batch_.size(); first += kChunk) {
      const std::span<Label> labels =
          drop_outdated({batch_.begin() + first, std::min(kChunk, batch_.size() - first)});
      std::array<uint32_t, kChunk> masks;
      for (size_t index = 0; const Label& label : labels) {
        if (moves_) moves_[label.cell] = static_cast<MoveIndex>(label.move);
        visit(label);
        masks[index++] = backwards_ ? entrances(label.cell) : moves_at_(label.cell);
      }
      if (labels.size() >= kWorthFiltering) filter_.narrow(labels, masks.data());
      const std::span trials = trials_.of({masks.data(), labels.size()});
      queue_.push_all((this->*relax_)(labels.data(), trials));
      count_work(labels.size());
    }
  }

 private:
  struct Step {
    double cost;
    Cell delta;
  };
  using Relax = std::span<Label> (DeltaStepping::*)(const Label*, std::span<const Trial>);

  // A bit for each move that leads to the cell.
  uint32_t entrances(Cell cell) const {
    uint32_t moves = 0;
    for (uint32_t move = 0; move < steps_.size(); ++move) {
      const Cell from = cell + steps_[move].delta;
      if (from < board_.size) moves |= uint32_t{moves_at_.has(from, move)} << move;
    }
    return moves;
  }

  std::span<Label> drop_outdated(std::span<Label> labels) const {
    const BestCosts best = best_;
    std::array<bool, kChunk> current;
    std::ranges::transform(labels, current.begin(), [&](const Label& label) {
      return !best.is_below(label.cell, label.cost);
    });
    Label* kept = labels.data();
    for (size_t index = 0; const Label label : labels) {
      *kept = label;
      kept += current[index++];
    }
    return {labels.data(), kept};
  }

  // Makes the labels' moves, and gives a label for each cell whose cost that lowers.
  template <class Entry>
  std::span<Label> relax(const Label* labels, std::span<const Trial> trials) {
    const EntryCosts<Entry> entry(board_, backwards_);
    const BestCosts best = best_;
    const Step* const steps = steps_.data();
    Label* out = found_.data();
    for (const Trial trial : trials) {
      const Label& from = labels[trial.label()];
      const Step& step = steps[trial.move()];
      const Cell to = from.cell + step.delta;
      const double mean = entry.near_share * entry[from.cell] + entry.far_share * entry[to];
      *out++ = {from.cost + step.cost * mean, to, trial.move()};
    }
    Label* kept = found_.data();
    for (const Label label : std::span(found_.data(), out)) {
      *kept = label;
      kept += best.lower(label.cell, label.cost);
    }
    return {found_.data(), kept};
  }

  // Huge pages save a long search most of its page faults, but are slow to clear for a short one.
  void count_work(size_t labels) {
    meter_.work(1 + labels * board_.exit_groups());
    const size_t before = std::exchange(expanded_, expanded_ + labels);
    if (before < kLongSearch && expanded_ >= kLongSearch) {
      prefer_huge_pages(best_.stored, board_.size * sizeof(double));
    }
  }

  static constexpr size_t kLongSearch = 4096, kWorthFiltering = 4;

  const Board& board_;
  bool backwards_;
  Meter& meter_;
  MovesByCell moves_at_;
  Zeroed<double> own_costs_;
  BestCosts best_;
  MoveIndex* moves_;
  MoveFilter filter_;
  BucketQueue<Label> queue_;
  Growing<Label> batch_;
  Trials trials_;
  std::vector<Label> found_;
  std::vector<Step> steps_;
  size_t expanded_ = 0;
  Relax relax_ = for_entry_type(
      board_.costs, []<class Entry>() -> Relax { return &DeltaStepping::relax<Entry>; });
};

}  // namespace

Outcome delta_stepping(const World& world, const Query& query, Meter& meter) {
  if (!query.field && query.goal_kind != GoalKind::kCells) return {.status = Status::kGaveUp};
  const Board& board = world.board;
  const Zeroed<MoveIndex> moves(meter, query.field ? 1 : board.size);
  DeltaStepping search(board, DeltaStepping::kForwards, query.field,
                       query.field ? nullptr : moves.data(), meter);
  for (size_t index = 0; index < query.starts.size(); ++index) {
    search.add_source(query.starts[index], query.start_cost(index));
  }
  if (query.field) {
    while (search.next_batch()) search.expand_batch([](const Label&) {});
    return {};
  }

  const GoalCells goals(query);
  Cell goal = kOutside;
  double least = kInfinity;
  while (search.next_batch() && !search.has_settled(least)) {
    search.expand_batch([&](const Label& label) {
      if (!goals.contains(label.cell)) return;
      if (const double cost = label.cost + query.goal_cost(label.cell); cost < least) {
        least = cost;
        goal = label.cell;
      }
    });
  }
  return goal == kOutside ? Outcome{} : route_by_marks(goal, least, moves.data(), board, meter);
}

void find_costs_to_goals(const Board& board, std::span<const Cell> goals, double* costs,
                         MoveIndex* first_moves, Meter& meter, std::span<const double> goal_costs) {
  if (board.moves.size() > kMostCellMoves) throw std::invalid_argument("too many moves");
  DeltaStepping search(board, DeltaStepping::kBackwards, costs, first_moves, meter);
  for (size_t index = 0; index < goals.size(); ++index) {
    search.add_source(goals[index], goal_costs.empty() ? 0 : goal_costs[index]);
  }
  while (search.next_batch()) search.expand_batch([](const Label&) {});
}

}  // namespace rulepath
