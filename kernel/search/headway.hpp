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

  // Where most cells cost about the least, A* crosses the map in a narrow band. Elsewhere it
  // spreads like a sweep of the terrain, at several times the cost for each cell. So it earns
  // states as it goes: for the whole way, as many as take about half the sweep's time.
  bool has_earned(size_t states, const Board& board) const {
    if (!(least_ < first_)) return false;
    const double steps = first_ / (board.moves[0].cost * board.lowest_cost);
    const double swept = std::min(static_cast<double>(board.size), 2 * steps * steps);
    const double per_cell = board.moves.size() > 4 ? 1.0 / 8 : 1.0 / 16;
    return static_cast<double>(states) <= swept * per_cell * (1 - least_ / first_);
  }

 private:
  static constexpr double kShareLeft = 0.4;

  double first_ = 0, least_ = kInfinity;
  size_t states_at_least_ = 0;
};

}  // namespace rulepath
