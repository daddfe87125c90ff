// Sets of cells in a block of 8 by 8, as one word, and the four moves on them.
#pragma once

#include <array>
#include <cstdint>

#include "support/inlining.hpp"

namespace rulepath {

using Bits = uint64_t;  // bit 8 * row + col is that cell of a block

enum Way : unsigned { kLeft, kUp, kRight, kDown };  // the numbers of the moves
using ByWay = std::array<Bits, 4>;
using Ways = unsigned;  // a bit for each

constexpr std::array kFourWays{kLeft, kUp, kRight, kDown};
constexpr Ways kEveryWay = 15;
constexpr Bits kAllCells = ~Bits{0}, kFirstCol = 0x0101010101010101, kFirstRow = 0xff;
constexpr ByWay kEdge{kFirstCol, kFirstRow, kFirstCol << 7, kFirstRow << 56};
constexpr ByWay kNoMasks{kAllCells, kAllCells, kAllCells, kAllCells};

constexpr Way opposite(Way way) { return static_cast<Way>(way ^ 2); }

// Moves cells without regard to the block's sides: those on an edge wrap round to another row.
constexpr Bits shifted(Bits cells, Way way) {
  if (way == kUp || way == kDown) return way == kUp ? cells >> 8 : cells << 8;
  return way == kLeft ? cells >> 1 : cells << 1;
}

// Where a move takes cells that stay in their block.
constexpr Bits moved(Bits cells, Way way) { return shifted(cells & ~kEdge[way], way); }

// Where a move takes cells into the next block.
constexpr Bits moved_across(Bits cells, Way way) {
  if (way == kUp || way == kDown) return way == kUp ? cells << 56 : cells >> 56;
  cells &= kEdge[way];
  return way == kLeft ? cells << 7 : cells >> 7;
}

constexpr bool has(Ways ways, Way way) { return ways >> way & 1; }

constexpr Ways other_ways(Ways ways) { return ways == kEveryWay ? ways : ways ^ kEveryWay; }

// Cells, and the low and the high bit of the move that reaches each.
struct Arrivals {
  Bits cells, low, high;
};

// Moves `cells` within their block, each of `kWays` from the cells of its mask.
template <Ways kWays>
RULEPATH_INLINE Arrivals step(Bits cells, const ByWay& masks) {
  const auto go = [&](Way way) { return has(kWays, way) ? moved(cells & masks[way], way) : 0; };
  const Bits left = go(kLeft), up = go(kUp), right = go(kRight), down = go(kDown);
  return {left | up | right | down, down | (up & ~right), down | right};
}

// The cells, and all of `open` that such steps lead to.
template <Ways kWays>
RULEPATH_INLINE Bits spread(Bits cells, Bits open, const ByWay& masks) {
  const auto ends = [&](Way way) { return has(kWays, way) ? moved(masks[way], way) & open : 0; };
  const Bits left = ends(kLeft), up = ends(kUp), right = ends(kRight), down = ends(kDown);
  const auto widened = [&](Bits from) {
    return from | (shifted(from, kLeft) & left) | (shifted(from, kUp) & up) |
           (shifted(from, kRight) & right) | (shifted(from, kDown) & down);
  };
  while (true) {
    const Bits before = widened(widened(cells));
    if ((cells = widened(before)) == before) return cells;
  }
}

}  // namespace rulepath
