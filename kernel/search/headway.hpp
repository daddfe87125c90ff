// How near A* has come to the goal, which tells whether it should go on past its limit on states.
#pragma once

#include <algorithm>

#include "board/board.hpp"

namespace rulepath {

class Headway {
 public:
  // Takes the estimate of each state that the search expands, and the states so far.
  void note(double estimate, size_t states) {
    if (least_ == kInfinity) first_ = estimate;
    if (estimate < least_) states_at_least_ = states;
    least_ = std::min(least_, estimate);
  }

  // A search that has come most of the way, and is not stuck, seldom needs as much again. Stopping
  // it would throw its work away.
  bool is_nearly_there(size_t states, size_t limit) const {
    return states / 2 <= limit && least_ < kShareLeft * first_ && states_at_least_ > limit / 2;
  }

  // A bound covers the whole board, however near the goal is. A search that is not stuck should go
  // on if the rest of it will take less time. Its states grow about as the square of its progress.
  bool outruns_a_bound(size_t states, const Board& board) const {
    if (!(least_ < first_) || states_at_least_ <= states / 2) return false;
    const double made = static_cast<double>(states), bound = board.size / kCellsPerState;
    return made <= 2 * bound && made / (share_done() * share_done()) - made <= bound;
  }

  // Where most cells cost about the least, A* crosses the map in a narrow band. Elsewhere it
  // spreads like a sweep of the terrain, at several times the cost for each cell. So it earns
  // states as it goes: for the whole way, as many as take about half the sweep's time.
  bool has_earned(size_t states, const Board& board) const {
    if (!(least_ < first_)) return false;
    const double steps = first_ / (board.moves[0].cost * board.lowest_cost);
    const double swept = std::min(static_cast<double>(board.size), 2 * steps * steps);
    const double per_cell = board.moves.size() > 4 ? 1.0 / 8 : 1.0 / 16;
    return static_cast<double>(states) <= swept * per_cell * share_done();
  }

 private:
  static constexpr double kShareLeft = 0.4;
  static constexpr double kCellsPerState = 4;  // that a bound covers in the time of one state

  double share_done() const { return 1 - least_ / first_; }

  double first_ = 0, least_ = kInfinity;
  size_t states_at_least_ = 0;
};

}  // namespace rulepath
