// Lets a search for the cost to every cell stop early, however many states are left.
//
// Once every cell in reach has some route, a state is of use only if it could lower one of those
// costs on the bare board. One backward search gives each cell the cost below which it could.
#pragma once

#include "bounds/backward_search.hpp"
#include "search/reach.hpp"
#include "support/tolerance.hpp"

namespace rulepath {

// Counts down the cells that the bare board reaches and that `query.field` has no cost for yet.
class CellsToReach {
 public:
  CellsToReach(const World& world, const Query& query, Meter& meter) {
    const Zeroed<uint8_t> in_reach = cells_in_reach(world, query, meter);
    meter.in_slices(world.board.size, [&](size_t first, size_t last) {
      for (size_t cell = first; cell < last; ++cell) {
        left_ += in_reach[cell] & (query.field[cell] == kInfinity);
      }
    });
  }

  void reached_one() { --left_; }
  bool none_left() const { return left_ == 0; }

 private:
  size_t left_ = 0;
};

class Ceilings {
 public:
  // Cells that have no cost in `query.field` must be out of reach.
  Ceilings(const World& world, const Query& query, Meter& meter) {
    const std::span<const double> known(query.field, world.board.size);
    for (const double cost : known) top_ = cost < kInfinity ? std::max(top_, cost) : top_;
    const Relaxation bare{{}, std::vector<double>(query.amounts.size() + 1)};
    BackwardSearch search(world, query, bare, nullptr, meter);
    search.begin();
    for (Cell cell = 0; cell < known.size(); ++cell) {
      if (known[cell] < kInfinity) search.add_target(cell, 0, top_ - known[cell]);
    }
    below_top_ = search.finish().costs;
  }

  // A state is of use only if its cost and its cell's `below_top` add up to less than `top`.
  double top() const { return top_; }
  double below_top(Cell cell) const { return below_top_[cell]; }

  bool could_improve(Cell cell, double cost) const {
    // Fractions that are tiny beside the largest cost are lost in the subtraction from it.
    const double margin = tie_margin(top_);
    return cost + below_top_[cell] < top_ + (margin <= cost * 0x1p-32 ? -margin : margin);
  }

 private:
  double top_ = 0;
  PerCell<double> below_top_;
};

}  // namespace rulepath
