#include "search/line_moves.hpp"

#include <numeric>

namespace rulepath {

LineMoves::LineMoves(const World& world, const Query& query, StateLayers& layers, Guide& guide,
                     Meter& meter)
    : board_(world.board),
      layers_(layers),
      guide_(guide),
      meter_(meter),
      tiles_(world, query, layers, meter),
      singles_(meter),
      first_single_(meter, static_cast<size_t>(lines_) + 2) {
  for (const Move& move : board_.moves) {
    reach_ = std::max(reach_, std::min(std::abs(move.offset[2]), cols_));
  }
  list_singles();
}

// A counting sort by the line of the source.
void LineMoves::list_singles() {
  const Predecessors& predecessors = tiles_.predecessors();
  const auto each_single = [&](auto&& visit) {
    const auto visit_ways_to = [&](Cell to) {
      meter_.work();
      const auto way = [&](Cell from, size_t move) {
        visit(static_cast<size_t>(from / cols_), Single{from, to, static_cast<MoveIndex>(move)});
      };
      tiles_.is_odd()[to] ? predecessors.each(to, way) : predecessors.each_irregular(to, way);
    };
    if (board_.regular()) std::ranges::for_each(tiles_.odd_cells(), visit_ways_to);
    for (Cell to = 0; !board_.regular() && to < board_.size; ++to) visit_ways_to(to);
  };
  size_t* const first = first_single_.data();
  each_single([&](size_t line, const Single&) { ++first[line + 2]; });
  std::partial_sum(first, first + lines_ + 2, first);
  singles_.append(first[lines_ + 1], {});
  each_single([&](size_t line, const Single& step) { singles_[first[line + 1]++] = step; });
}

StateLayers::Change LineMoves::after(LayerId layer, const Single& step) {
  const unsigned tile = board_.tile_entered(board_.moves[step.move], step.to);
  const auto change = layers_.after(layer, step.move, step.from, step.to, tile);
  if (change.layer != StateLayers::kBlocked) {
    const Cell entered = tile == kNoTile ? kOutside : step.to;
    guide_.follow(layers_.mode(layer), step.move, entered, layers_.mode(change.layer));
  }
  return change;
}

void LineMoves::list_shifts(LayerId layer) {
  std::vector<Shift> shifts;
  for (size_t index = 0; index < board_.moves.size(); ++index) {
    const Move& move = board_.moves[index];
    for (const auto& [change, tiles, example] : tiles_.effects(layer, index)) {
      after(layer, {example - move.delta, example, static_cast<MoveIndex>(index)});
      shifts.push_back({.lines = lines_crossed(move),
                        .cols = move.offset[2],
                        .cost_per_terrain = move.enters() ? move.cost : 0,
                        .fixed_cost = (move.enters() ? 0 : move.cost) + change.extra_cost,
                        .closed = closed_to(index, tiles),
                        .tile = board_.tile_entered(move, example),
                        .into = change.layer});
    }
  }
  shifts_.resize(layers_.size());
  shifts_[layer] = std::move(shifts);
}

const int8_t* LineMoves::closed_to(size_t move, const TileSet& tiles) {
  const auto [known, is_new] = closed_.try_emplace({move, tiles});
  if (!is_new) return known->second.data();
  const auto cols = static_cast<Cell>(cols_);
  known->second = Zeroed<int8_t>(meter_, static_cast<size_t>(lines_) * width());
  int8_t* out = known->second.data();
  for (Cell first = 0; first < board_.size; first += cols, out += width()) {
    meter_.work(1 + cols / 16);
    for (Cell col = 0; col < cols; ++col) out[col] = tiles_.is_target(move, tiles, first + col) - 1;
    std::fill(out + cols, out + width(), int8_t{-1});
  }
  return known->second.data();
}

Window LineMoves::leading_to(const Window& window) const {
  Window wider = window;
  for (const Move& move : board_.moves) {
    wider = {wider.lines | (window.lines + -lines_crossed(move)),
             wider.cols | (window.cols + -move.offset[2])};
  }
  meter_.work(1 + (board_.regular() ? 0 : singles_.size() / 4));
  for (size_t i = 0; !board_.regular() && i < singles_.size(); ++i) {
    const int64_t from = singles_[i].from, to = singles_[i].to;
    if (!window.lines.holds(to / cols_) || !window.cols.holds(to % cols_)) continue;
    wider = {wider.lines | (Range{0, 1} + from / cols_), wider.cols | (Range{0, 1} + from % cols_)};
  }
  return {wider.lines & Range{0, lines_}, wider.cols & Range{0, cols_}};
}

}  // namespace rulepath
