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

  // The next step would be a bound. That covers the whole board however near the goal is, and
  // takes about as long for six cells as A* does for one state.
  bool outruns_a_bound(size_t states, const Board& board) const {
    return outruns(states, board.size / 6.0);
  }

  // Where most cells cost about the least, A* crosses the map in a narrow band. Elsewhere it
  // spreads like a sweep of the terrain, at several times the cost for each cell.
  bool outruns_a_sweep(size_t states, const Board& board) const {
    const double steps = first_ / (board.moves[0].cost * board.lowest_cost);
    const double swept = std::min(static_cast<double>(board.size), 2 * steps * steps);
    const bool sweep_is_quick = board.moves.size() <= 4 && board.costs.format == 'B';
    return outruns(states, swept / (sweep_is_quick ? 32 : 10));
  }

 private:
  static constexpr double kShareLeft = 0.4;

  // Whether the rest of the search should take less time than `rival` states do. Unless it is
  // stuck, its states grow about as the square of its progress.
  bool outruns(size_t states, double rival) const {
    if (!(least_ < first_) || states_at_least_ <= states / 2) return false;
    const double made = static_cast<double>(states), done = 1 - least_ / first_;
    return made <= 2 * rival && made / (done * done) - made <= rival;
  }

  double first_ = 0, least_ = kInfinity;
  size_t states_at_least_ = 0;
};

}  // namespace rulepath
