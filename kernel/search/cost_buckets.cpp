// Dijkstra's search with a ring of buckets (Dial), for moves of one cost over terrain.
//
// A cell costs the same to enter from any side, so the first neighbour to be expanded is its best
// parent. Each cell is queued once, and a byte holding that move is all that is kept of it.
// With costs that are bytes, a bucket has one cost. Otherwise it is sorted when its turn comes.
#include <cstring>
#include <deque>

#include "search/cell_search.hpp"
#include "support/buffers.hpp"
#include "support/memory_hints.hpp"

namespace rulepath {
namespace {

constexpr size_t kBuckets = 256, kFewMoves = 4;
constexpr uint8_t kReached = 0x80;  // a cell's mark is this plus its move

struct BareLabel {
  Cell cell;
};

struct PricedLabel {
  double cost;
  Cell cell;
};

// Sorts labels whose costs lie in [least, least + width), in about linear time.
class LabelSorter {
 public:
  explicit LabelSorter(Meter& meter) : meter_(meter), ends_(meter), sorted_(meter) {}

  void sort(Growing<PricedLabel>& labels, double least, double width) {
    const auto cheaper = [](const PricedLabel& a, const PricedLabel& b) { return a.cost < b.cost; };
    if (std::is_sorted(labels.begin(), labels.end(), cheaper)) return;
    spread_into_bins(labels, least, width);
    // Insertion finishes the work, unless the costs crowd into few bins.
    size_t allowance = 8 * labels.size();
    for (PricedLabel* next = labels.begin() + 1; next != labels.end(); ++next) {
      if (!cheaper(*next, next[-1])) continue;
      const PricedLabel label = *next;
      PricedLabel* place = next;
      for (; place != labels.begin() && cheaper(label, place[-1]); --place) *place = place[-1];
      *place = label;
      const auto shifts = static_cast<size_t>(next - place);
      if (shifts > allowance) return std::sort(labels.begin(), labels.end(), cheaper);
      allowance -= shifts;
    }
  }

 private:
  void spread_into_bins(Growing<PricedLabel>& labels, double least, double width) {
    const size_t bins = 2 * labels.size();
    const double per_bin = static_cast<double>(bins) / width;
    const auto bin_of = [&](const PricedLabel& label) {
      const auto bin = static_cast<int64_t>((label.cost - least) * per_bin);
      return std::clamp<int64_t>(bin, 0, static_cast<int64_t>(bins) - 1);
    };
    ends_.clear();
    ends_.append(bins + 1, 0);
    uint32_t* const ends = ends_.begin();
    for (const PricedLabel& label : labels) ++ends[bin_of(label) + 1];
    for (uint32_t sum = 0; uint32_t& end : ends_) end = sum += end;
    sorted_.clear();
    PricedLabel* const out = sorted_.room_for(labels.size());
    for (const PricedLabel& label : labels) out[ends[bin_of(label)]++] = label;
    sorted_.set_end(out + labels.size());
    labels.swap(sorted_);
    meter_.work(labels.size());
  }

  Meter& meter_;
  Growing<uint32_t> ends_;
  Growing<PricedLabel> sorted_;
};

template <class Entry>
class DialSearch {
  static constexpr bool kInBytes = std::is_same_v<Entry, uint8_t>;
  using Label = std::conditional_t<kInBytes, BareLabel, PricedLabel>;

 public:
  DialSearch(const Board& board, const Query& query, Meter& meter)
      : board_(board),
        query_(query),
        meter_(meter),
        moves_at_(board, board.table<Exits>(meter).planes()),
        move_cost_(board.moves[0].cost),
        // A little under the cheapest step, so that rounding cannot leave one in its own bucket.
        width_(kInBytes ? move_cost_ : move_cost_ * board.lowest_cost * (1 - 0x1p-10)),
        runs_(board),
        marks_(meter, size_t{board.size} + 1),
        current_(meter),
        sorter_(meter),
        trials_(board),
        found_(kChunk * board.moves.size() + 1) {
    marks_[board.size] = kNoMove;
    for (Growing<Label>*& bucket : ring_) bucket = &buckets_.emplace_back(meter);
    for (size_t move = 0; move < board.moves.size(); ++move)
      deltas_[move] = board.moves[move].delta;
  }

  Outcome run() {
    for (const Cell start : query_.starts) {
      meter_.work();
      if (!std::exchange(marks_[start], kNoMove)) ring_[0]->push_back(label_of(start, 0));
    }
    const GoalCells goals(query_);
    for (queued_ = ring_[0]->size(); queued_; queued_ -= current_.size()) {
      while (ring_[bucket_ % kBuckets]->empty()) ++bucket_;  // free cells can refill a bucket
      current_.clear();
      current_.swap(*ring_[bucket_ % kBuckets]);
      if constexpr (!kInBytes) sorter_.sort(current_, bucket_cost(), width_);
      for (size_t first = 0; first < current_.size(); first += kChunk) {
        const std::span labels(current_.begin() + first, std::min(kChunk, current_.size() - first));
        meter_.work(labels.size());
        for (const Label& label : labels) {
          if (query_.field) {
            query_.field[label.cell] = cost_of(label);
          } else if (goals.contains(label.cell)) {
            return route_by_marks(label.cell, cost_of(label), marks_.data(), board_, meter_);
          }
        }
        enqueue(board_.moves.size() <= kFewMoves ? expand_by_few(labels) : expand(labels));
      }
    }
    return {};
  }

 private:
  static Label label_of(Cell cell, [[maybe_unused]] double cost) {
    if constexpr (kInBytes) {
      return {cell};
    } else {
      return {cost, cell};
    }
  }

  double bucket_cost() const { return width_ * static_cast<double>(bucket_); }

  double cost_of([[maybe_unused]] const Label& label) const {
    if constexpr (kInBytes) {
      return bucket_cost();
    } else {
      return label.cost;
    }
  }

  // As expand(). With so few moves, trying them all is quicker than picking out the new cells.
  std::span<Label> expand_by_few(std::span<const Label> labels) {
    const uint8_t* const exits = board_.exits(0);
    const Board::Deltas* const deltas_by_exits = board_.deltas_by_exits.data();
    const Cell spare = board_.size;  // where a missing move leads
    uint8_t* const marks = marks_.data();
    Label* out = found_.data();
    for (const Label& label : labels) {
      prefetch(exits + label.cell);
      for (size_t move = 0; move < kFewMoves; ++move)
        prefetch(marks + std::min(label.cell + deltas_[move], spare));
    }
    for (Label label : labels) {
      const Cell from = label.cell, *const deltas = deltas_by_exits[exits[from]].data();
#pragma GCC unroll 4
      for (uint32_t move = 0; move < kFewMoves; ++move) {
        label.cell = std::min(from + deltas[move], spare);
        *out = label;
        out += mark_if_new(marks[label.cell], move);
      }
    }
    return {found_.data(), out};
  }

  static uint32_t mark_if_new(uint8_t& mark, uint32_t move) {
    const uint32_t is_new = mark == 0;
    mark = static_cast<uint8_t>(mark | ((kReached + move) & (0 - is_new)));
    return is_new;
  }

  // Marks the neighbours that are reached for the first time, and gives each its parent's cost.
  std::span<Label> expand(std::span<const Label> labels) {
    std::array<uint32_t, kChunk> masks;
    std::ranges::transform(labels, masks.begin(),
                           [&](const Label& label) { return moves_to_try(label.cell); });
    std::span<Trial> trials = trials_.of({masks.data(), labels.size()});
    if (!moves_at_.fit_one_byte()) {
      trials = trials_.passing(trials, [&](Trial trial) {
        return moves_at_.has(labels[trial.label()].cell, trial.move());
      });
    }
    uint8_t* const marks = marks_.data();
    Label* out = found_.data();
    for (const Trial trial : trials) {
      Label label = labels[trial.label()];
      label.cell += deltas_[trial.move()];
      *out = label;
      out += mark_if_new(marks[label.cell], trial.move());
    }
    return {found_.data(), out};
  }

  // Includes every move to an unmarked cell. Where exits take several bytes, they are left for
  // the few moves that remain.
  uint32_t moves_to_try(Cell cell) const {
    if (!runs_.fit_around(cell)) [[unlikely]] {
      return moves_at_(cell);
    }
    uint32_t moves = 0;
    for (const MoveRun& run : runs_.all) {
      uint32_t four;
      std::memcpy(&four, marks_.data() + cell + run.first_delta, sizeof four);
      // The product gathers the top bits of the four bytes.
      moves |= run.moves_to[(~four & 0x80808080) * 0x00204081 >> 28];
    }
    return moves_at_.fit_one_byte() ? moves & moves_at_(cell) : moves;
  }

  void enqueue(std::span<Label> labels) {
    const auto* const entries = static_cast<const Entry*>(board_.costs.data);
    queued_ += labels.size();
    if constexpr (kInBytes) {
      const size_t now = bucket_;
      for (const Label label : labels)
        ring_[(now + entries[label.cell]) % kBuckets]->push_back(label);
    } else {
      // A loop of its own lets the cache misses overlap.
      const double move_cost = move_cost_, per_width = 1 / width_;
      for (Label& label : labels) label.cost += move_cost * entries[label.cell];
      for (const Label& label : labels) {
        const auto bucket = static_cast<int64_t>(label.cost * per_width);
        ring_[static_cast<size_t>(bucket) % kBuckets]->push_back(label);
      }
    }
  }

  const Board& board_;
  const Query& query_;
  Meter& meter_;
  MovesByCell moves_at_;
  double move_cost_, width_;
  std::array<Cell, kMostCellMoves> deltas_{};
  MoveRuns runs_;
  Zeroed<uint8_t> marks_;
  std::deque<Growing<Label>> buckets_;
  std::array<Growing<Label>*, kBuckets> ring_;
  size_t bucket_ = 0, queued_ = 0;
  Growing<Label> current_;
  LabelSorter sorter_;
  Trials trials_;
  std::vector<Label> found_;
};

}  // namespace

Outcome cost_buckets(const World& world, const Query& query, Meter& meter) {
  if (!query.field && query.goal_kind != GoalKind::kCells) return {.status = Status::kGaveUp};
  const Board& board = world.board;
  if (board.costs.format == 'B') return DialSearch<uint8_t>(board, query, meter).run();
  if (board.costs.format == 'i') return DialSearch<int32_t>(board, query, meter).run();
  return DialSearch<double>(board, query, meter).run();
}

}  // namespace rulepath
