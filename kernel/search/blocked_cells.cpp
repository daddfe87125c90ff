#include "search/blocked_cells.hpp"

#include "support/widest_vectors.hpp"

namespace rulepath {
namespace {

// The plain loops that compilers vectorise.

RULEPATH_WIDEST_VECTORS void add(uint8_t* __restrict blocked, const uint8_t* __restrict more,
                                 size_t count) {
  for (size_t i = 0; i < count; ++i) blocked[i] |= more[i];
}

RULEPATH_WIDEST_VECTORS void add_closed(uint8_t* __restrict blocked,
                                        const uint32_t* __restrict closing, uint32_t tick,
                                        size_t count) {
  for (size_t i = 0; i < count; ++i) blocked[i] |= closing[i] <= tick;
}

RULEPATH_WIDEST_VECTORS void add_unopened(uint8_t* __restrict blocked,
                                          const uint32_t* __restrict opening,
                                          const uint8_t* __restrict is_odd, uint32_t tick,
                                          size_t count) {
  for (size_t i = 0; i < count; ++i) blocked[i] |= (opening[i] > tick) & !is_odd[i];
}

}  // namespace

BlockedCells::BlockedCells(const World& world, const uint8_t* is_odd, size_t width, Meter& meter)
    : board_(world.board), clocks_(world.clocks), is_odd_(is_odd), blocked_(meter, width) {
  for (const ShiftedLayer& layer : clocks_.shifted) {
    uint8_t* const walls = walls_.emplace_back(meter, board_.size).data();
    meter.in_slices(board_.size, [&](size_t first, size_t last) {
      std::transform(board_.tiles + first, board_.tiles + last, walls + first,
                     [&](uint8_t tile) { return layer.tiles[tile]; });
    });
  }
}

void BlockedCells::set(Tick tick) {
  tick_ = tick;
  shifts_.clear();
  for (size_t number = 0; number < walls_.size(); ++number) {
    const ShiftedLayer& layer = clocks_.shifted[number];
    shifts_.emplace_back(number, layer.travel(tick + 1));
    if (layer.also_before) shifts_.emplace_back(number, layer.travel(tick));
  }
}

const uint8_t* BlockedCells::along(int64_t line, Range cols) {
  cols = cols & Range{0, board_.shape[2]};
  const int64_t first = line * board_.shape[2] + cols.first;
  const Tick arrival = tick_ + 1;
  const auto short_tick = static_cast<uint32_t>(std::min<Tick>(arrival, kNeverCloses));
  uint8_t* const out = blocked_.data() + cols.first;
  std::fill_n(out, cols.size(), uint8_t{0});
  if (!clocks_.closing.empty())
    add_closed(out, &clocks_.closing.data()[first], short_tick, cols.size());
  if (clocks_.opening) {
    add_unopened(out, clocks_.opening + first, is_odd_ + first, short_tick, cols.size());
  }
  for (const Frames& frames : clocks_.frames)
    add(out, frames.at(arrival, board_) + first, cols.size());
  for (const auto& [number, way] : shifts_) {
    const uint8_t* const walls = walls_[number].data();
    const auto add_walls = [&](int64_t from, int64_t to, int64_t source) {
      if (const Range part = cols & Range{from, to}; !part.empty()) {
        add(blocked_.data() + part.first, walls + (source + part.first - from), part.size());
      }
    };
    clocks_.shifted[number].each_run_over(board_, line, way, add_walls);
  }
  return blocked_.data();
}

}  // namespace rulepath
