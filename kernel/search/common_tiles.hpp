// Sorts a board's cells for the sweeps that move a whole layer of states at once.
//
// A move does the same onto every cell of a common tile. The few cells that are unlike those, such
// as items, doors and the beats of guards, are odd, and a sweep enters them one by one.
#pragma once

#include "board/predecessors.hpp"
#include "search/state_layers.hpp"

namespace rulepath {

class CommonTiles {
 public:
  // What one move does to a layer, onto some common tiles.
  struct Effect {
    StateLayers::Change change;
    TileSet tiles{};
    Cell example = 0;  // a cell that the move leads to, with one of those tiles
  };

  CommonTiles(const World& world, const Query& query, StateLayers& layers, Meter& meter);

  const Predecessors& predecessors() const { return predecessors_; }
  const uint8_t* is_odd() const { return is_odd_.data(); }
  const Growing<Cell>& odd_cells() const { return odd_cells_; }

  // Whether the move leads to the cell from cell - delta.
  bool leads_to(size_t move, Cell cell) const {
    return predecessors_.plane(move / 8)[cell] >> move % 8 & 1;
  }

  bool is_target(size_t move, const TileSet& tiles, Cell cell) const {
    return tiles[board_.tiles[cell]] & !is_odd_[cell] & leads_to(move, cell);
  }

  // Leaves out the tiles that are blocked. A tile that a gate can shut has an effect of its own.
  std::vector<Effect> effects(LayerId layer, size_t move);

 private:
  void find_odd_cells(const Query& query, Meter& meter);
  void find_examples(size_t move, Meter& meter);

  const Board& board_;
  const Clocks& clocks_;
  StateLayers& layers_;
  Predecessors predecessors_;
  Zeroed<uint8_t> is_odd_;
  Growing<Cell> odd_cells_;
  std::vector<std::vector<Cell>> examples_;  // by move: a cell that it leads to for each tile
};

}  // namespace rulepath
