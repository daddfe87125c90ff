// What a backward search finds out about each state of a relaxation.
#pragma once

#include "board/board.hpp"
#include "support/inlining.hpp"
#include "support/tolerance.hpp"

namespace rulepath {

// By cell * layers + layer: the least cost to a target, and the first move of such a way.
struct CostField {
  static constexpr MoveIndex kArrived = kMaxMoves;
  static constexpr size_t kBytesPerState = sizeof(double) + sizeof(MoveIndex);  // less tiebreaks

  PerCell<double> costs;
  PerCell<MoveIndex> moves;
  PerCell<uint32_t> tiebreaks;  // if asked for: the least among the cheapest ways
};

// One layer of a field. Inner loops keep a local copy, since after a write to an array of bytes
// the compiler must read every pointer in memory again.
class FieldLayer {
 public:
  // A way from a cell to the targets.
  struct Offer {
    double cost;
    Cell cell;
    uint32_t tiebreak;
  };

  FieldLayer(CostField& field, size_t layers, size_t layer)
      : costs_(field.costs.data() + layer),
        moves_(field.moves.data() + layer),
        tiebreaks_(field.tiebreaks.empty() ? nullptr : field.tiebreaks.data() + layer),
        stride_(layers) {}

  double cost(Cell cell) const { return costs_[cell * stride_]; }

  template <bool kTiebreak>
  RULEPATH_INLINE bool gains_by(const Offer& offer) const {
    const double known = cost(offer.cell);
    if constexpr (!kTiebreak) return offer.cost < known;
    return (offer.cost < known) | ((offer.cost <= known + tie_margin(known)) &
                                   (offer.tiebreak < tiebreaks_[offer.cell * stride_]));
  }

  // Takes an offer by which it gains, and gives the state's cost.
  template <bool kTiebreak>
  RULEPATH_INLINE double take(const Offer& offer, MoveIndex move) const {
    const size_t at = offer.cell * stride_;
    const double known = costs_[at], least = kTiebreak ? std::min(known, offer.cost) : offer.cost;
    costs_[at] = least;
    if constexpr (kTiebreak) {
      // A cost that is lower only by rounding does not outweigh the tiebreak.
      if (known <= least + tie_margin(least) && offer.tiebreak >= tiebreaks_[at]) return least;
      tiebreaks_[at] = offer.tiebreak;
    }
    moves_[at] = move;
    return least;
  }

 private:
  double* costs_;
  MoveIndex* moves_;
  uint32_t* tiebreaks_;
  size_t stride_;
};

}  // namespace rulepath
