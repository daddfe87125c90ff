// What ClockFace says of one cell, for a run of common cells along a line.
#pragma once

#include "search/search.hpp"
#include "support/buffers.hpp"
#include "support/range.hpp"

namespace rulepath {

class BlockedCells {
 public:
  // Odd cells never count as not open yet. A line's bytes can be read up to `width`.
  BlockedCells(const World& world, const uint8_t* is_odd, size_t width, Meter& meter);

  // The tick on which the action starts.
  void set(Tick tick);

  // By column, nonzero where that action may not end. Gates and patrols are left out.
  const uint8_t* along(int64_t line, Range cols);

 private:
  const Board& board_;
  const Clocks& clocks_;
  const uint8_t* is_odd_;
  Tick tick_ = 0;
  std::vector<Zeroed<uint8_t>> walls_;            // of each shifted layer, at tick 0
  std::vector<std::pair<size_t, Point>> shifts_;  // a layer, and how far it has gone
  Zeroed<uint8_t> blocked_;
};

}  // namespace rulepath
