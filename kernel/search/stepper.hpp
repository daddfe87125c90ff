// The moves that the board and the modes allow from a state, and whether a route may end there.
// Budgets and clocks are left to the strategy, which can often rule a move out more cheaply first.
#pragma once

#include <algorithm>
#include <bit>

#include "search/step.hpp"

namespace rulepath {

class Stepper {
 public:
  Stepper(const World& world, const Query& query)
      : board_(world.board),
        budgets_(world.budgets),
        modes_(world.modes.get()),
        board_rules_(query.board_rules),
        query_(query) {}

  template <class Visit>
  void each_step(Cell from, Mode mode, Visit&& visit) const {
    if (board_rules_) {
      for (const Step& step : board_rules_->steps(from, mode)) visit(step);
      return;
    }
    if (const std::optional<Step> forced = forced_step(from, mode)) return visit(*forced);
    for (size_t group = 0; group < board_.exit_groups(); ++group) {
      for (unsigned bits = board_.exits_at(from, group); bits; bits &= bits - 1) {
        const size_t move = 8 * group + static_cast<size_t>(std::countr_zero(bits));
        const Step next = step(mode, move, board_.target(from, board_.moves[move]));
        if (next.mode != kBlockedMode) visit(next);
      }
    }
    if (query_.goal_kind != GoalKind::kOffTheMap || !near_edge(from)) return;
    for (size_t move = 0; move < board_.moves.size(); ++move) {
      if (!board_.leaves(from, board_.moves[move])) continue;
      const Step next = step(mode, move, kOutside);
      if (next.mode != kBlockedMode) visit(next);
    }
  }

  bool is_goal(Cell cell, Mode mode) const {
    if (!is_goal_cell(cell)) return false;
    if (query_.any_mode) return true;
    if (board_rules_) return board_rules_->may_end(cell, mode);
    if (!modes_) return true;
    return modes_->row(mode).accepts && (cell == kOutside || !forced_step(cell, mode));
  }

  bool has_ranks() const { return has_ranks_; }

  Standing standing(Mode mode) const {
    return has_ranks_ ? modes_->row(mode).standing : Standing{mode, 0};
  }

  // False only where no move can leave the map.
  bool near_edge(Cell cell) const {
    return (cell - rim_.rows >= rim_.inner_cells) |
           (cell * rim_.per_col + rim_.cols < 2 * rim_.cols);
  }

  // A step that each_step has listed before.
  Step step_again(Cell from, Mode mode, size_t move, Cell to) const {
    return board_rules_ ? board_rules_->step(from, mode, move) : step(mode, move, to);
  }

  // Only for a problem without board rules.
  Step step(Mode mode, size_t move, Cell to) const {
    const unsigned tile = board_.tile_entered(board_.moves[move], to);
    if (!modes_) return {move, to, tile, mode, 0};
    const auto [next, extra_cost] = advance(*modes_, query_, modes_->input(mode, move, to, tile));
    return {move, to, tile, next, extra_cost};
  }

  double cost(Cell from, const Step& step) const {
    if (step.effects) return step.effects->cost;
    return board_.step_cost(board_.moves[step.move], from, step.to) + step.extra_cost;
  }

  // Budget::after and Budget::before for a step.
  Amount after(size_t budget, Amount left, Cell from, const Step& step) const {
    return budgets_[budget].after(left, step.move, step.tile, rise_for(budget, from, step),
                                  step.effects ? step.effects->spent[budget] : 0);
  }
  Amount before(size_t budget, Amount needed, Cell from, const Step& step) const {
    return budgets_[budget].before(needed, step.move, step.tile, rise_for(budget, from, step),
                                   step.effects ? step.effects->spent[budget] : 0);
  }

 private:
  double rise_for(size_t budget, Cell from, const Step& step) const {
    if (!budgets_[budget].climbs) return 0;
    return step.effects ? step.effects->rise : board_.rise(from, step.to);
  }

  bool is_goal_cell(Cell cell) const {
    const std::vector<Cell>& goals = query_.goals;
    switch (query_.goal_kind) {
      case GoalKind::kCells:
        return cell >= goals.front() && cell <= goals.back() &&
               std::binary_search(goals.begin(), goals.end(), cell);
      case GoalKind::kOffTheMap:
        return cell == kOutside;
      default:
        return query_.goal_kind == GoalKind::kAnywhere;
    }
  }

  std::optional<Step> forced_step(Cell from, Mode mode) const {
    if (!modes_) return std::nullopt;
    for (const MoveIndex move : modes_->row(mode).forced_moves) {
      if (const std::optional<Step> next = unless_stopped(from, mode, move)) return next;
    }
    return std::nullopt;
  }

  // Budgets and clocks never stop a forced move, or having more or being earlier could be worse.
  std::optional<Step> unless_stopped(Cell from, Mode mode, size_t move) const {
    Cell to = kOutside;
    if (board_.has_exit(from, move)) {
      to = board_.target(from, board_.moves[move]);
      if (board_.solid[board_.tiles[to]]) return std::nullopt;
    } else if (query_.goal_kind != GoalKind::kOffTheMap ||
               !board_.leaves(from, board_.moves[move])) {
      return std::nullopt;
    }
    const Step next = step(mode, move, to);
    return next.mode == kBlockedMode ? std::nullopt : std::optional(next);
  }

  // The cells within a move of the edge. Times `per_col`, a cell's index becomes its column as a
  // fraction of 2^64, which spares a division.
  struct Rim {
    uint64_t rows = 0, inner_cells = 0, per_col = 0, cols = 0;
  };

  Rim find_rim() const {
    Point reach{};
    for (const Move& move : board_.moves) {
      for (int axis = 0; axis < 3; ++axis) {
        reach[axis] = std::max(reach[axis], std::abs(move.offset[axis]));
      }
    }
    const auto [floors, rows, cols] = board_.shape;
    if (floors > 1 || reach[0] > 0 || 2 * reach[1] >= rows || 2 * reach[2] >= cols || cols == 1)
      return {};
    const uint64_t per_col = ~uint64_t{0} / static_cast<uint64_t>(cols) + 1;
    return {static_cast<uint64_t>(reach[1] * cols),
            static_cast<uint64_t>((rows - 2 * reach[1]) * cols), per_col,
            static_cast<uint64_t>(reach[2]) * per_col + (reach[2] ? per_col / 4 : 0)};
  }

  const Board& board_;
  const std::vector<Budget>& budgets_;
  const ModeTable* modes_;
  StepSource* board_rules_;
  const Query& query_;
  const bool has_ranks_ = modes_ && modes_->has_ranks && query_.prune;
  Rim rim_ = find_rim();
};

}  // namespace rulepath
