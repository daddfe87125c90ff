#include "search/common_tiles.hpp"

#include "search/reach.hpp"

namespace rulepath {
namespace {

constexpr size_t kRareTiles = 4096;  // a tile on fewer than one in so many cells is rare

}  // namespace

CommonTiles::CommonTiles(const World& world, const Query& query, StateLayers& layers, Meter& meter)
    : board_(world.board),
      clocks_(world.clocks),
      layers_(layers),
      predecessors_(board_, cells_to_stand_on(world, query, meter).data(), meter),
      is_odd_(meter, board_.size),
      odd_cells_(meter) {
  find_odd_cells(query, meter);
  for (size_t move = 0; move < board_.moves.size(); ++move) find_examples(move, meter);
}

void CommonTiles::find_odd_cells(const Query& query, Meter& meter) {
  std::array<size_t, kNoTile> counts{};
  meter.in_slices(board_.size, [&](size_t first, size_t last) {
    for (size_t cell = first; cell < last; ++cell) ++counts[board_.tiles[cell]];
  });
  // The walker may stay on a start that is not open yet.
  for (const Cell start : query.starts) {
    is_odd_[start] = clocks_.opening && clocks_.opening[start] > query.tick;
  }
  meter.in_slices(board_.size, [&](size_t first, size_t last) {
    for (auto cell = static_cast<Cell>(first); cell < last; ++cell) {
      const bool is_patrolled = !clocks_.visited.empty() && clocks_.visited[cell];
      if (is_odd_[cell] || is_patrolled || layers_.is_singular(cell) ||
          counts[board_.tiles[cell]] <= board_.size / kRareTiles) {
        is_odd_[cell] = 1;
        odd_cells_.push_back(cell);
      }
    }
  });
}

void CommonTiles::find_examples(size_t move, Meter& meter) {
  std::vector<Cell>& examples = examples_.emplace_back();
  TileSet unseen;
  unseen.fill(1);
  meter.in_slices(board_.size, [&](size_t first, size_t last) {
    for (auto cell = static_cast<Cell>(first); cell < last; ++cell) {
      if (!is_target(move, unseen, cell)) continue;
      unseen[board_.tiles[cell]] = 0;
      examples.push_back(cell);
    }
  });
}

std::vector<CommonTiles::Effect> CommonTiles::effects(LayerId layer, size_t index) {
  const Move& move = board_.moves[index];
  const auto is_gated = [&](Cell cell) {
    const auto shuts = [&](const Gate& gate) { return gate.tiles[board_.tiles[cell]]; };
    return std::ranges::any_of(clocks_.gates, shuts);
  };
  std::vector<Effect> effects;
  for (const Cell to : examples_[index]) {
    const auto change =
        layers_.after(layer, index, to - move.delta, to, board_.tile_entered(move, to));
    if (change.layer == StateLayers::kBlocked) continue;
    auto alike = std::ranges::find_if(effects, [&](const Effect& effect) {
      return effect.change == change && !is_gated(to) && !is_gated(effect.example);
    });
    if (alike == effects.end()) alike = effects.insert(alike, {.change = change, .example = to});
    alike->tiles[board_.tiles[to]] = 1;
  }
  return effects;
}

}  // namespace rulepath
