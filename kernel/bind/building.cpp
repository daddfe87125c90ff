// The calls that turn Python's description of a problem into a Board and a World.
// See _kernel.pyi.
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include "bind/compiled.hpp"
#include "bind/interpreter.hpp"
#include "rules/spread.hpp"

namespace rulepath {
namespace {

using namespace nb::literals;
using ByTile = std::vector<std::pair<uint8_t, Amount>>;
using PackedLayer = std::optional<std::pair<nb::bytes, char>>;

Consumption consumption(const Codes& moves, const Codes& tiles) {
  Consumption counted;
  for (const uint8_t move : moves) counted.by_move[move] = 1;
  for (const uint8_t tile : tiles) counted.by_tile[tile] = 1;
  return counted;
}

Layer layer(CompiledBoard& self, const PackedLayer& packed) {
  if (!packed) return {};
  Layer made{.format = packed->second};
  made.data = self.borrow(packed->first, made.width() * self.board.size);
  return made;
}

void init_board(CompiledBoard* self, Point shape, const nb::bytes& tiles, const Codes& enterable,
                const Codes& solid, std::array<bool, 3> wraps, const PackedLayer& costs,
                bool average_costs, double lowest_cost, const PackedLayer& heights,
                double max_rise) {
  Board& board = (new (self) CompiledBoard)->board;
  board.shape = shape;
  board.size = static_cast<Cell>(shape[0] * shape[1] * shape[2]);
  board.tiles = self->borrow(tiles, board.size);
  board.enterable = tile_set(enterable);
  board.solid = tile_set(solid);
  board.wraps = wraps;
  board.costs = layer(*self, costs);
  board.average_costs = average_costs;
  board.lowest_cost = lowest_cost;
  board.heights = layer(*self, heights);
  board.max_rise = max_rise;
}

void add_move(CompiledBoard& self, int kind, Point offset, double cost, std::vector<Point> through,
              int walls_passed, const std::optional<nb::bytes>& cut,
              const std::vector<std::pair<Cell, Cell>>& links) {
  Board& board = self.board;
  if (board.moves.size() == kMaxMoves) throw std::invalid_argument("too many moves");
  board.moves.push_back({static_cast<MoveKind>(kind),
                         offset,
                         cost,
                         std::move(through),
                         walls_passed,
                         cut ? self.borrow(*cut, board.size) : nullptr,
                         {links.begin(), links.end()}});
}

void init_world(Compiled* self, CompiledBoard& board) {
  new (self) Compiled{{}, nb::find(&board), &board, World(board.board, {})};
}

Compiled without_modes(Compiled copy) {
  copy.world.modes.reset();
  return copy;
}

Compiled edited(Compiled copy, nb::tuple tiles, nb::tuple costs, nb::tuple heights) {
  copy.edits = {std::move(tiles), std::move(costs), std::move(heights)};
  return copy;
}

// The same moves and rules over other cells, whose layers have the same formats and bounds.
Compiled on_cells(const Compiled& self, const nb::bytes& tiles,
                  const std::optional<nb::bytes>& costs, const std::optional<nb::bytes>& heights) {
  auto made = std::make_unique<CompiledBoard>(self.board->board, *self.board);
  Board& board = made->board;
  board.tiles = made->borrow(tiles, board.size);
  for (const auto& [layer, data] :
       {std::tie(board.costs, costs), std::tie(board.heights, heights)}) {
    if (layer) layer.data = made->borrow(data.value(), layer.width() * board.size);
  }
  const nb::object owner = nb::cast(made.get(), nb::rv_policy::take_ownership);
  return {{self.borrowed}, owner, made.release(), World(board, self.world)};
}

void add_budget(Compiled& self, Amount cap, const Codes& moves, const Codes& tiles,
                const ByTile& prices, const ByTile& refills, bool climbs) {
  Budget budget{.spend = consumption(moves, tiles),
                .cap = cap,
                .refills = !refills.empty(),
                .climbs = climbs};
  for (const auto& [tile, amount] : prices) budget.price[tile] = amount;
  for (const auto& [tile, amount] : refills) budget.refill[tile] = amount;
  self.world.budgets.push_back(budget);
}

void add_loop(Compiled& self, const std::vector<Cell>& cells) {
  Clocks& clocks = self.world.clocks;
  clocks.visited.resize(self.world.board.size);
  for (size_t at = 0; at < cells.size(); ++at) {
    clocks.visited.at(cells[at]) = true;
    clocks.visits[cells[at]].push_back(
        {static_cast<Tick>(cells.size()), static_cast<Tick>(at), cells[(at + 1) % cells.size()]});
  }
}

size_t use_modes(Compiled& self, const std::vector<std::pair<uint8_t, uint32_t>>& tile_symbols,
                 const std::vector<Cell>& landmarks, size_t symbols, bool has_costs,
                 bool has_forced_moves, bool has_ranks) {
  const Board& board = self.world.board;
  ModeTable& modes = *(self.world.modes = std::make_shared<ModeTable>());
  for (const auto& [tile, symbol] : tile_symbols) modes.symbol_of_tile[tile] = symbol;
  if (!landmarks.empty()) modes.is_landmark.resize(board.size);
  for (const Cell cell : landmarks) modes.is_landmark.at(cell) = true;
  modes.symbols = symbols;
  modes.moves = board.moves.size();
  modes.has_costs = has_costs;
  modes.has_forced_moves = has_forced_moves;
  modes.has_ranks = has_ranks;
  return modes.bytes_per_row();
}

}  // namespace

void bind_building(nb::module_& module, nb::class_<Compiled>& world) {
  nb::class_<CompiledBoard>(module, "CompiledBoard")
      .def("__init__", init_board, "shape"_a, "tiles"_a, "enterable"_a, "solid"_a, "wraps"_a,
           "costs"_a.none(), "average_costs"_a, "lowest_cost"_a, "heights"_a.none(), "max_rise"_a)
      .def("add_move", add_move, "kind"_a, "offset"_a, "cost"_a, "through"_a, "walls_passed"_a,
           "cut"_a.none(), "links"_a)
      .def("finish", [](CompiledBoard& self) { self.board.finish(); });
  world.def("__init__", init_world)
      .def("without_modes", without_modes)
      .def("edited", edited)
      .def("on_cells", on_cells, "tiles"_a, "costs"_a.none(), "heights"_a.none())
      .def("add_budget", add_budget)
      .def("set_body",
           [](Compiled& self, std::vector<Point> body) {
             self.world.clocks.body = std::move(body);
             widen_closing(self.world.clocks, self.world.board);
           })
      .def("set_tiebreak",
           [](Compiled& self, const Codes& moves, const Codes& tiles) {
             self.world.tiebreak = consumption(moves, tiles);
           })
      .def("add_shifted",
           [](Compiled& self, const Codes& tiles, Point shift, Point low, Point extent, bool wraps,
              bool also_before) {
             self.world.clocks.shifted.push_back(
                 {tile_set(tiles), shift, low, extent, wraps, also_before});
           })
      .def(
          "add_spread",
          [](Compiled& self, const CompiledBoard& medium, const Codes& sources,
             uint32_t ticks_per_cell) {
            add_spread(self.world.clocks, medium.board, sources, ticks_per_cell);
          },
          nb::call_guard<WithoutGil>())
      .def("closing_ticks",
           [](const Compiled& self) {
             const auto& closing = self.world.clocks.closing;
             const size_t cells = closing.empty() ? 0 : self.world.board.size;
             return nb::bytes(closing.data(), cells * sizeof(uint32_t));
           })
      .def("add_frames",
           [](Compiled& self, const nb::bytes& blocked, Tick count, bool repeats) {
             const size_t bytes = static_cast<size_t>(count) * self.world.board.size;
             self.world.clocks.frames.push_back({self.borrow(blocked, bytes), count, repeats});
           })
      .def("set_opening",
           [](Compiled& self, const nb::bytes& ticks) {
             const size_t bytes = sizeof(uint32_t) * self.world.board.size;
             self.world.clocks.opening =
                 reinterpret_cast<const uint32_t*>(self.borrow(ticks, bytes));
           })
      .def("add_loop", add_loop)
      .def("add_gate",
           [](Compiled& self, const Codes& tiles, Codes open) {
             self.world.clocks.gates.push_back({tile_set(tiles), std::move(open)});
           })
      .def("set_phases",
           [](Compiled& self, Tick horizon, Tick period) {
             self.world.clocks.horizon = horizon;
             self.world.clocks.period = period;
           })
      .def("use_modes", use_modes)
      .def("add_mode", [](Compiled& self, bool accepts, Codes forced_moves,
                          std::vector<uint32_t> states, Mode group, uint32_t rank) {
        return self.world.modes->add(accepts, std::move(forced_moves), std::move(states),
                                     {group, rank});
      });
}

}  // namespace rulepath
