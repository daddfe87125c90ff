// A 2-D board cut into blocks of 8 by 8 cells, with what a search from cell to cell keeps for each.
//
// A block is packed from the tiles when the search first comes near it. Nothing is prepared or kept
// for the whole board.
#pragma once

#include <algorithm>

#include "board/tile_packer.hpp"
#include "rules/budget.hpp"
#include "search/block_bits.hpp"
#include "support/bounded_words.hpp"
#include "support/buffers.hpp"

namespace rulepath {

using BlockId = uint32_t;  // where a block begins, counted in words

// Walls are the tiles that spend the budget. Those that cannot be entered are in neither set.
struct BlockTask {
  const Board& board;
  Cell start, goal;
  TileSet floor, walls;
  Amount limit;  // of walls entered
};

// The blocks that a search has come near. Each is followed in memory by its layers.
class BlockMap {
 public:
  // What every visit reads comes last, beside the layers.
  struct Block {
    Bits flooded = 0;   // see block_flood.hpp
    uint32_t row, col;  // of its first cell
    Bits floor, walls;
    Bits entered = 0;          // like `pending`
    uint32_t exits;            // an index into `exits_`
    Ways towards = kEveryWay;  // the two moves towards the goal, or all if cells differ in that
    std::array<BlockId, 4> next{};  // 0 until link() is called
    Bits pending = 0;               // for a search's use, and empty between its levels
  };

  // A block's cells for one number of walls entered before them.
  struct Layer {
    Bits unseen;     // not yet reached through this many walls or fewer
    Bits low, high;  // the move that reached each
  };

  // The cells from which each move exists, apart from what it enters.
  struct Exits {
    ByWay towards, away;
  };

  struct Place {
    BlockId block;
    Bits bit;
  };

  // There is one layer, or else one for each number of walls up to the limit.
  BlockMap(const BlockTask& task, size_t layer_count, Meter& meter);

  const Place& start() const { return start_; }
  const Place& goal() const { return goal_; }
  size_t size() const { return size_; }

  Block& operator[](BlockId id) const { return reinterpret_cast<Block&>(words_[id]); }
  const Exits& exits(const Block& block) const { return exits_[block.exits]; }

  // Layer `index` of block `id` is `layer_of(layers(index), id)`.
  Bits* layers(size_t index) const { return words_.begin() + kBlockWords + index * kLayerWords; }
  static Layer& layer_of(Bits* layers, BlockId id) { return reinterpret_cast<Layer&>(layers[id]); }

  // Finds a block's four neighbours. This invalidates references to blocks and layers.
  void link(BlockId id);

 private:
  static constexpr size_t kBlockWords = sizeof(Block) / sizeof(Bits);
  static constexpr size_t kLayerWords = sizeof(Layer) / sizeof(Bits);

  BlockId holding(int64_t row, int64_t col);
  Place place_of(const Point& at);
  BlockId add_strip(uint32_t top, uint32_t left);
  void fill(BlockId id, uint32_t top, uint32_t left);
  void open_layers(BlockId id);
  void drop_thick_walls(BlockId id);

  const Board& board_;
  TilePacker floor_, walls_;
  Amount limit_;
  bool has_cuts_;
  size_t layer_count_, words_per_block_, size_ = 0;
  Point goal_point_;
  size_t pages_across_;
  Zeroed<uint32_t> pages_;   // where each ends in `strips_`, or 0
  Growing<BlockId> strips_;  // the first block of each, or 0
  BoundedWords words_;
  Growing<Exits> exits_;
  Place start_{}, goal_{};
};

}  // namespace rulepath
