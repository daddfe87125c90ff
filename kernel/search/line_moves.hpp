// A board's moves as a sweep over lines of costs makes them.
#pragma once

#include "bounds/guide.hpp"
#include "search/common_tiles.hpp"
#include "search/cost_lines.hpp"

namespace rulepath {

// Lines, and the same columns of each.
struct Window {
  Range lines, cols;
};

class LineMoves {
 public:
  // A move of a whole line, onto some common tiles.
  struct Shift {
    int64_t lines, cols;  // crossed
    double cost_per_terrain, fixed_cost;
    const int8_t* closed;  // by line * width + column: 0 on those tiles, else all ones
    unsigned tile;         // one of them, or kNoTile if the move enters none
    LayerId into;
  };

  // A move onto an odd cell, along a link, or round an edge of the map.
  struct Single {
    Cell from, to;
    MoveIndex move;
  };

  // `guide` learns of each layer's mode as it is met.
  LineMoves(const World& world, const Query& query, StateLayers& layers, Guide& guide,
            Meter& meter);

  const CommonTiles& tiles() const { return tiles_; }
  size_t width() const { return whole_chunks({0, cols_}).size(); }
  int64_t reach() const { return reach_; }  // the most columns that a shift crosses

  const std::vector<Shift>& shifts_from(LayerId layer) {
    if (layer >= shifts_.size() || !shifts_[layer]) list_shifts(layer);
    return *shifts_[layer];
  }

  std::span<const Single> singles_from(int64_t line) const {
    return {singles_.begin() + first_single_[line], singles_.begin() + first_single_[line + 1]};
  }

  // Whatever the clocks say.
  StateLayers::Change after(LayerId layer, const Single& step);

  // It holds that window, and every cell from which one move leads into it.
  Window leading_to(const Window& window) const;

 private:
  void list_singles();
  void list_shifts(LayerId layer);
  const int8_t* closed_to(size_t move, const TileSet& tiles);
  int64_t lines_crossed(const Move& move) const {
    return move.offset[0] * board_.shape[1] + move.offset[1];
  }

  const Board& board_;
  StateLayers& layers_;
  Guide& guide_;
  Meter& meter_;
  const int64_t cols_ = board_.shape[2], lines_ = board_.size / cols_;
  int64_t reach_ = 0;
  CommonTiles tiles_;
  std::vector<std::optional<std::vector<Shift>>> shifts_;        // by layer
  std::map<std::pair<size_t, TileSet>, Zeroed<int8_t>> closed_;  // by move and tiles
  Growing<Single> singles_;                                      // in the order of their sources
  Zeroed<size_t> first_single_;                                  // by line
};

}  // namespace rulepath
