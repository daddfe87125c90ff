// The mode primitive: an automaton over (move, tile), tabulated as searches meet it.
//
// Each mode has a row with an entry for every move and tile. Entries for landmark cells go in a
// hash table instead, and so do all entries if rows would be wide, so memory follows what is met.
//
// Searches on several threads read the table without a lock. Only a thread holding the GIL writes.
// A published row never moves, and an outgrown directory is kept, so no reader is left dangling.
#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <vector>

#include "board/board.hpp"
#include "support/disposal.hpp"
#include "support/shared_map.hpp"

namespace rulepath {

using Mode = uint32_t;
constexpr Mode kUnknownMode = 0;
constexpr Mode kBlockedMode = 1;
constexpr Mode kFirstMode = 2;

struct Input {
  Mode mode;
  uint32_t move;
  uint32_t symbol;
  Cell landmark;  // kOutside unless the move enters one
};

struct Transition {
  Mode next;
  double extra_cost;
};

// A mode can go wherever one of a lower rank in its group can, for no more.
struct Standing {
  Mode group;  // numbered from kFirstMode too
  uint32_t rank;
};

struct ModeRow {
  bool accepts;
  Standing standing;
  std::vector<MoveIndex> forced_moves;        // the first that nothing stops must be taken
  std::vector<uint32_t> states;               // each automaton's, if board rules may read them
  std::unique_ptr<std::atomic<Mode>[]> next;  // by ModeTable::column(), unless rows are wide
  std::unique_ptr<std::atomic<double>[]> extra_cost;
};

class ModeTable {
 public:
  // A symbol is a tile as the rules see it. Symbol 0 is that of a move that enters no cell.
  std::array<uint32_t, kNoTile + 1> symbol_of_tile{};
  std::vector<bool> is_landmark;  // by cell; empty if there are none
  size_t symbols = 1;
  size_t moves = 0;
  bool has_costs = false;
  bool has_forced_moves = false;
  bool has_ranks = false;  // otherwise each mode is a group of its own

  ~ModeTable() {
    if (rows_.size() >= kSlowToFree) destroy_in_background(std::move(rows_));
    if (sparse_entries_ >= kSlowToFree) destroy_in_background(std::move(sparse_));
  }

  Input input(Mode mode, size_t move, Cell to, unsigned tile) const {
    const bool named = !is_landmark.empty() && tile != kNoTile && is_landmark[to];
    return {mode, static_cast<uint32_t>(move), symbol_of_tile[tile], named ? to : kOutside};
  }

  // The next mode is kUnknownMode until the entry is published.
  Transition find(const Input& input) const {
    if (is_sparse(input)) {
      const Transition* found = sparse_->find(key(input));
      return found ? *found : Transition{kUnknownMode, 0};
    }
    const ModeRow& from = row(input.mode);
    const size_t at = column(input.move, input.symbol);
    const Mode next = from.next[at].load(std::memory_order_acquire);
    return {next, has_costs ? from.extra_cost[at].load(std::memory_order_relaxed) : 0};
  }

  // Gives the bytes that the entry took.
  size_t publish(const Input& input, const Transition& transition) {
    if (is_sparse(input)) {
      sparse_->add(key(input), transition);
      ++sparse_entries_;
      return Sparse::bytes_per_entry();
    }
    const ModeRow& from = row(input.mode);
    const size_t at = column(input.move, input.symbol);
    if (has_costs) from.extra_cost[at].store(transition.extra_cost, std::memory_order_relaxed);
    from.next[at].store(transition.next, std::memory_order_release);
    return 0;
  }

  size_t column(size_t move, uint32_t symbol) const { return move * symbols + symbol; }
  size_t blocked_column() const { return moves * symbols; }  // stands in for a missing move
  bool has_wide_rows() const { return blocked_column() > kWidestRow; }
  size_t bytes_per_row() const {
    return has_wide_rows() ? 0 : blocked_column() * (has_costs ? 12 : 4);
  }
  const ModeRow& row(Mode mode) const { return *directory_.load(std::memory_order_acquire)[mode]; }

  Mode add(bool accepts, std::vector<MoveIndex> forced_moves, std::vector<uint32_t> states,
           Standing standing) {
    const size_t mode = rows_.size() + kFirstMode;
    if (mode >= capacity_) grow_directory();
    auto added = std::make_unique<ModeRow>();
    added->accepts = accepts;
    added->standing = standing;
    added->forced_moves = std::move(forced_moves);
    added->states = std::move(states);
    if (!has_wide_rows()) {
      added->next = std::make_unique<std::atomic<Mode>[]>(blocked_column() + 1);
      added->next[blocked_column()] = kBlockedMode;
      if (has_costs) added->extra_cost = std::make_unique<std::atomic<double>[]>(moves * symbols);
    }
    directories_.back()[mode] = added.get();
    rows_.push_back(std::move(added));
    return static_cast<Mode>(mode);
  }

 private:
  using Sparse = SharedMap<Transition>;
  static constexpr size_t kSlowToFree = 100'000;  // rows or entries
  static constexpr size_t kWidestRow = 512;

  bool is_sparse(const Input& input) const { return input.landmark != kOutside || has_wide_rows(); }

  static Sparse::Key key(const Input& input) {
    return {uint64_t{input.mode} << 32 | input.move, uint64_t{input.symbol} << 32 | input.landmark};
  }

  void grow_directory() {
    auto grown = std::make_unique<const ModeRow*[]>(2 * capacity_ + 16);
    if (capacity_) std::copy_n(directories_.back().get(), capacity_, grown.get());
    directories_.push_back(std::move(grown));
    capacity_ = 2 * capacity_ + 16;
    directory_.store(directories_.back().get(), std::memory_order_release);
  }

  std::vector<std::unique_ptr<ModeRow>> rows_;
  std::vector<std::unique_ptr<const ModeRow*[]>> directories_;
  std::atomic<const ModeRow* const*> directory_{nullptr};
  size_t capacity_ = 0;
  std::unique_ptr<Sparse> sparse_ = std::make_unique<Sparse>();
  size_t sparse_entries_ = 0;
};

}  // namespace rulepath
