// Numbers the combinations of a mode and budgets as a sweep meets them. Each is a layer of the
// board, and what a move does to it is worked out once for each tile.
#pragma once

#include <map>

#include "search/stepper.hpp"

namespace rulepath {

using LayerId = uint16_t;

struct TooManyLayers {};

class StateLayers {
 public:
  static constexpr LayerId kBlocked = 0, kFirst = 1;  // the query's state is in the first
  static constexpr size_t kNoBudget = ~size_t{0}, kMostLayers = 256;

  struct Change {
    double extra_cost = 0;
    LayerId layer = kUnknown;

    bool operator==(const Change&) const = default;
  };

  // The caller keeps count of the budget `apart`. There must be no forced moves.
  StateLayers(const World& world, const Query& query, size_t apart, Meter& meter,
              size_t most = kMostLayers)
      : world_(world),
        stepper_(world, query),
        apart_(apart),
        most_(most),
        meter_(meter),
        layers_(1),
        changes_(row_) {
    for (size_t i = 0; i < query.amounts.size(); ++i) {
      climbs_ |= i != apart && world.budgets[i].climbs && world.board.heights;
    }
    number({query.mode, query.amounts}, 0);
  }

  size_t size() const { return layers_.size(); }
  Mode mode(LayerId layer) const { return layers_[layer].state.first; }
  const std::vector<Amount>& amounts(LayerId layer) const { return layers_[layer].state.second; }
  // The tiebreak of the first route to the layer. Where budgets count it, every route has that.
  size_t tiebreak(LayerId layer) const { return layers_[layer].tiebreak; }

  // Whether a move onto this cell may do otherwise than onto others of its tile.
  bool is_singular(Cell cell) const { return climbs_ || (landmarks_ && (*landmarks_)[cell]); }

  // Throws TooManyLayers.
  Change after(LayerId layer, size_t move, Cell from, Cell to, unsigned tile) {
    if (is_singular(to)) return work_out(layer, move, from, to);
    const size_t at = layer * row_ + move * (kNoTile + 1) + tile;
    if (changes_[at].layer == kUnknown) [[unlikely]] {
      const Change change = work_out(layer, move, from, to);  // which may move `changes_`
      changes_[at] = change;
    }
    return changes_[at];
  }

 private:
  static constexpr LayerId kUnknown = 0xffff;

  using State = std::pair<Mode, std::vector<Amount>>;

  struct Numbered {
    State state;
    size_t tiebreak;
  };

  Change work_out(LayerId layer, size_t move, Cell from, Cell to) {
    const Step step = stepper_.step(mode(layer), move, to);
    if (step.mode == kBlockedMode) return {0, kBlocked};
    std::vector<Amount> amounts = layers_[layer].state.second;
    for (size_t i = 0; i < amounts.size(); ++i) {
      if (i != apart_) amounts[i] = stepper_.after(i, amounts[i], from, step);
      if (amounts[i] == kRefused) return {0, kBlocked};
    }
    const size_t count = tiebreak(layer) + world_.tiebreak(move, step.tile);
    return {step.extra_cost, number({step.mode, std::move(amounts)}, count)};
  }

  LayerId number(State state, size_t tiebreak) {
    const auto [known, is_new] = numbers_.try_emplace(state, static_cast<LayerId>(size()));
    if (is_new) {
      if (size() > most_) throw TooManyLayers{};
      meter_.charge(2 * row_ * sizeof(Change));
      layers_.push_back({std::move(state), tiebreak});
      changes_.resize(size() * row_);
    }
    return known->second;
  }

  const World& world_;
  Stepper stepper_;
  size_t apart_, most_;
  Meter& meter_;
  const size_t row_ = world_.board.moves.size() * (kNoTile + 1);
  const std::vector<bool>* const landmarks_ =
      world_.modes && !world_.modes->is_landmark.empty() ? &world_.modes->is_landmark : nullptr;
  bool climbs_ = false;
  std::vector<Numbered> layers_;
  std::vector<Change> changes_;  // by layer, move and tile
  std::map<State, LayerId> numbers_;
};

}  // namespace rulepath
