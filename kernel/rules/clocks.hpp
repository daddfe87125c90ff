// The clock primitive: at which ticks a cell may not be occupied or entered, or an edge crossed.
#pragma once

#include <algorithm>
#include <memory>
#include <unordered_map>
#include <vector>

#include "board/board.hpp"

namespace rulepath {

using Tick = int64_t;
constexpr uint32_t kNeverCloses = std::numeric_limits<uint32_t>::max();

// The cells holding `tiles` at tick 0, displaced by `shift` every tick inside a box.
struct ShiftedLayer {
  TileSet tiles;
  Point shift, low, extent;
  bool wraps;
  bool also_before;  // a cell must be clear before the shift as well as after it

  // How far the layer has gone by `tick`. Shifts and extents are under 2^31, so the products fit.
  Point travel(Tick tick) const {
    Point way{};
    for (int axis = 0; axis < 3; ++axis) {
      const int64_t size = extent[axis];
      if (shift[axis] == 0) continue;
      way[axis] = wraps ? (tick % size * shift[axis] % size + size) % size
                        : std::min(tick, size) * shift[axis];
    }
    return way;
  }

  // Calls `visit(first, last, source)` for the columns [first, last) of a line over which the layer
  // lies after going that `way`. At tick 0 that part of it began on the cell `source`.
  template <class Visit>
  void each_run_over(const Board& board, int64_t line, const Point& way, Visit&& visit) const {
    Point source = board.point(static_cast<Cell>(line * board.shape[2]));
    for (int axis = 0; axis < 2; ++axis) {
      const int64_t inside = source[axis] - low[axis], size = extent[axis];
      const int64_t origin = inside - way[axis] + (wraps && inside < way[axis] ? size : 0);
      if (inside < 0 || inside >= size || origin < 0 || origin >= size) return;
      source[axis] = origin + low[axis];
    }
    const auto visit_moved_by = [&](int64_t moved) {
      const int64_t first = low[2] + std::max<int64_t>(moved, 0);
      const int64_t last = low[2] + extent[2] + std::min<int64_t>(moved, 0);
      if (first < last) visit(first, last, board.cell(source) + first - moved);
    };
    visit_moved_by(way[2]);
    if (wraps) visit_moved_by(way[2] - extent[2]);
  }
};

// One byte per cell and tick. The last frame stays unless the frames repeat.
struct Frames {
  const uint8_t* blocked;
  Tick count;
  bool repeats;

  const uint8_t* at(Tick tick, const Board& board) const {
    return blocked + (repeats ? tick % count : std::min(tick, count - 1)) * board.size;
  }
};

// Something stands on a cell when tick % period == residue, and goes to `next`.
struct Visit {
  Tick period, residue;
  Cell next;
};

// `tiles` can be entered only by a move that starts on a tick where `open` (repeating) is set.
struct Gate {
  TileSet tiles;
  std::vector<uint8_t> open;
};

struct Clocks {
  std::vector<ShiftedLayer> shifted;
  PerCell<uint32_t> closing;  // if any: the tick from which a cell is closed, and a spare slot
  const uint32_t* opening = nullptr;  // if any: the first tick on which a cell may be entered
  std::vector<Frames> frames;
  std::unordered_map<Cell, std::vector<Visit>> visits;
  std::vector<bool> visited;  // spares most cells the look-up in `visits`
  std::vector<Gate> gates;
  // The further cells that a wide walker covers, from its own. `closing` already allows for them.
  std::vector<Point> body;

  // From `horizon` on, everything but `closing` repeats with `period`.
  Tick horizon = 0;
  Tick period = 1;
  Tick last_closing = 0;
};

// The clocks as one search sees them, set to the tick on which a move starts.
class ClockFace {
 public:
  // With `closing_only`, the clocks that give states a phase are taken away.
  ClockFace(const Board& board, const Clocks& clocks, bool closing_only)
      : board_(board),
        clocks_(clocks),
        phased_(!closing_only &&
                (!clocks.shifted.empty() || !clocks.frames.empty() || !clocks.visits.empty() ||
                 !clocks.gates.empty() || clocks.opening)),
        travelled_(clocks.shifted.size()),
        gate_shut_(clocks.gates.size()) {}

  bool any() const { return phased_ || !clocks_.closing.empty(); }
  bool phased() const { return phased_; }
  bool only_gates() const {
    return clocks_.shifted.empty() && clocks_.frames.empty() && clocks_.visits.empty() &&
           !clocks_.opening;
  }
  Tick horizon() const { return phased_ ? clocks_.horizon : 0; }
  Tick period() const { return phased_ ? clocks_.period : 1; }

  void set(Tick tick) {
    if (tick == tick_) return;
    tick_ = tick;
    if (!phased_) return;
    for (size_t i = 0; i < travelled_.size(); ++i) {
      travelled_[i] = {clocks_.shifted[i].travel(tick), clocks_.shifted[i].travel(tick + 1)};
    }
    for (size_t i = 0; i < gate_shut_.size(); ++i) {
      const std::vector<uint8_t>& open = clocks_.gates[i].open;
      gate_shut_[i] = !open[static_cast<size_t>(tick) % open.size()];
    }
  }

  bool shuts(unsigned tile) const {
    for (size_t i = 0; i < gate_shut_.size(); ++i) {
      if (gate_shut_[i] && tile != kNoTile && clocks_.gates[i].tiles[tile]) return true;
    }
    return false;
  }

  bool allows(Cell from, Cell to, unsigned tile) const {
    if (to == kOutside) return true;
    if (!clocks_.closing.empty() && clocks_.closing[to] <= tick_ + 1) return false;
    return phase_allows(from, to, tile);
  }

  // As allows(), less the cells that close for good. `to` must be on the map.
  bool phase_allows(Cell from, Cell to, unsigned tile) const {
    if (!phased_) return true;
    if (shuts(tile) || !is_clear(from, to, tile)) return false;
    return clocks_.body.empty() || body_is_clear(from, to, tile);
  }

 private:
  struct Travelled {
    Point before, after;
  };

  bool body_is_clear(Cell from, Cell to, unsigned tile) const {
    const Point origin = board_.point(from), target = board_.point(to);
    return std::ranges::all_of(clocks_.body, [&](const Point& offset) {
      const Cell covered = board_.displaced(target, offset);
      return covered == kOutside || is_clear(board_.displaced(origin, offset), covered, tile);
    });
  }

  bool is_clear(Cell from, Cell to, unsigned tile) const {
    if (clocks_.opening && tile != kNoTile && clocks_.opening[to] > tick_ + 1) return false;
    for (const Frames& frames : clocks_.frames) {
      if (frames.at(tick_ + 1, board_)[to]) return false;
    }
    if (!clocks_.visited.empty() && clocks_.visited[to] && meets_visitor(from, to)) return false;
    return travelled_.empty() || !meets_shifted(board_.point(to));
  }

  bool covers(const ShiftedLayer& layer, const Point& way, const Point& at) const {
    Point source;
    for (int axis = 0; axis < 3; ++axis) {
      const int64_t inside = at[axis] - layer.low[axis], extent = layer.extent[axis];
      if (inside < 0 || inside >= extent) return false;
      int64_t origin = inside - way[axis];
      if (layer.wraps && origin < 0) origin += extent;
      if (origin < 0 || origin >= extent) return false;
      source[axis] = origin + layer.low[axis];
    }
    return layer.tiles[board_.tiles[board_.cell(source)]];
  }

  bool meets_shifted(const Point& at) const {
    for (size_t i = 0; i < travelled_.size(); ++i) {
      const ShiftedLayer& layer = clocks_.shifted[i];
      if (covers(layer, travelled_[i].after, at)) return true;
      if (layer.also_before && covers(layer, travelled_[i].before, at)) return true;
    }
    return false;
  }

  bool meets_visitor(Cell from, Cell to) const {
    for (const Visit& visit : clocks_.visits.at(to)) {
      if ((tick_ + 1) % visit.period == visit.residue) return true;
      if (visit.next == from && tick_ % visit.period == visit.residue) return true;
    }
    return false;
  }

  const Board& board_;
  const Clocks& clocks_;
  bool phased_;
  Tick tick_ = -1;
  std::vector<Travelled> travelled_;
  std::vector<uint8_t> gate_shut_;
};

}  // namespace rulepath
