// Breadth-first search among moving walls with other rules beside them, 64 cells at a time.
//
// Each combination of a mode and budgets is a layer, with a bit for each cell where the walker can
// be at one tick. A move onto common tiles shifts a whole layer into another; see CommonTiles.
//
// As in bit_rows, few ticks are kept, and the route is traced by sweeping near it again.
#include "search/layered_frames.hpp"

#include <bit>
#include <deque>
#include <stdexcept>

#include "search/common_tiles.hpp"
#include "support/bit_string.hpp"
#include "support/widest_vectors.hpp"

namespace rulepath {
namespace {

constexpr size_t kKeptEvery = 64;      // ticks
constexpr size_t kWordsPerState = 64;  // take as long as one state of breadth_first among clocks

// The plain loops that compilers vectorise.

RULEPATH_WIDEST_VECTORS void add_shifted(uint64_t* __restrict out, const uint64_t* __restrict in,
                                         int64_t bit, const uint64_t* __restrict mask,
                                         int64_t count) {
  for (int64_t i = 0; i < count; ++i) out[i] |= BitString::word_from(in + i, bit) & mask[i];
}

RULEPATH_WIDEST_VECTORS void take_away(uint64_t* __restrict out, const uint64_t* __restrict bits,
                                       int64_t count) {
  for (int64_t i = 0; i < count; ++i) out[i] &= ~bits[i];
}

// A move of a whole layer onto the cells in `targets`.
struct Shift {
  int64_t delta;
  const BitString* targets;
  LayerId into;
};

struct LayerBits {
  BitString now, next;
  Range now_range{}, next_range{};  // no bit is set outside these
  std::optional<std::vector<Shift>> shifts{};
};

// A copy of some words of each layer at one tick.
class Snapshot {
 public:
  Snapshot(const std::deque<LayerBits>& layers, Meter& meter) : words_(meter) {
    meter.charge(layers.size() * sizeof(Part));
    for (const LayerBits& layer : layers) {
      const Range range = layer.now_range.empty() ? Range{} : layer.now_range;
      parts_.push_back({range, static_cast<int64_t>(words_.size()) - range.first});
      const uint64_t* const words = layer.now.words();
      const auto count = static_cast<size_t>(range.last - range.first);
      meter.work(1 + count / 64);
      words_.set_end(std::copy_n(words + range.first, count, words_.room_for(count + 1)));
    }
  }

  size_t layers() const { return parts_.size(); }

  bool has(LayerId layer, Cell cell) const {
    const auto& [range, offset] = parts_[layer];
    return range.holds(cell / 64) && words_.begin()[offset + cell / 64] >> cell % 64 & 1;
  }

  void restore(std::deque<LayerBits>& layers, const Range& window) const {
    for (size_t id = 0; id < layers.size(); ++id) {
      LayerBits& layer = layers[id];
      layer.now.clear(layer.now_range);
      layer.now_range = id < parts_.size() ? parts_[id].range & window : Range{};
      for (int64_t at = layer.now_range.first; at < layer.now_range.last; ++at) {
        layer.now.words()[at] = words_.begin()[parts_[id].offset + at];
      }
    }
  }

 private:
  struct Part {
    Range range;
    int64_t offset;  // from a word of the layer to its copy
  };

  std::vector<Part> parts_;
  Growing<uint64_t> words_;
};

class LayeredFrames {
 public:
  LayeredFrames(const World& world, const Query& query, Meter& meter)
      : board_(world.board),
        clocks_(world.clocks),
        query_(query),
        meter_(meter),
        stepper_(world, query),
        face_(board_, clocks_, false),
        states_(world, query, StateLayers::kNoBudget, meter),
        tiles_(world, query, states_, meter),
        blocked_(meter, board_.size) {
    for (const ShiftedLayer& layer : clocks_.shifted) {
      walls_.push_back(cells_where([&](Cell cell) { return layer.tiles[board_.tiles[cell]]; }));
    }
  }

  Outcome run() {
    for (const Cell start : query_.starts) {
      meter_.work();
      LayerBits& first = bits_of(StateLayers::kFirst);
      first.now.set(start);
      first.now_range = first.now_range | word_of(start);
    }
    // A sweep this long may be going round for ever.
    const auto most_ticks =
        static_cast<size_t>(32 * (board_.shape[0] + board_.shape[1] + board_.shape[2]));
    for (size_t ticks = 0; ticks < most_ticks && effort() <= query_.state_limit; ++ticks) {
      if (const std::optional<Place> end = best_arrival()) return route_to(*end, ticks);
      if (ticks % kKeptEvery == 0) kept_.emplace_back(layers_, meter_);
      if (!advance(ticks, everywhere_)) return {.status = Status::kExhausted, .states = effort()};
    }
    return {.status = Status::kGaveUp, .states = effort()};
  }

 private:
  struct Place {
    LayerId layer;
    Cell cell;
  };

  static Range word_of(Cell cell) { return {cell / 64, cell / 64 + 1}; }
  size_t effort() const { return words_swept_ / kWordsPerState; }

  int64_t delta_of(const Move& move) const {
    return (move.offset[0] * board_.shape[1] + move.offset[1]) * board_.shape[2] + move.offset[2];
  }

  template <class Test>
  BitString cells_where(Test&& test) const {
    BitString cells(meter_, board_.size);
    meter_.in_slices(board_.size, [&](size_t first, size_t last) {
      for (size_t word = first / 64; 64 * word < last; ++word) {
        uint64_t bits = 0;
        for (size_t cell = 64 * word; cell < std::min(64 * word + 64, last); ++cell) {
          bits |= uint64_t{test(static_cast<Cell>(cell)) != 0} << cell % 64;
        }
        cells.words()[word] = bits;
      }
    });
    return cells;
  }

  LayerBits& bits_of(LayerId layer) {
    while (layers_.size() <= layer) {
      layers_.push_back({{meter_, board_.size}, {meter_, board_.size}});
    }
    return layers_[layer];
  }

  std::vector<Shift> shifts_of(LayerId layer) {
    std::vector<Shift> shifts;
    for (size_t move = 0; move < board_.moves.size(); ++move) {
      for (const CommonTiles::Effect& effect : tiles_.effects(layer, move)) {
        shifts.push_back(
            {delta_of(board_.moves[move]), &targets_of(move, effect.tiles), effect.change.layer});
      }
    }
    return shifts;
  }

  const BitString& targets_of(size_t move, const TileSet& tiles) {
    if (const auto known = targets_.find({move, tiles}); known != targets_.end())
      return known->second;
    BitString cells = cells_where([&](Cell cell) { return tiles_.is_target(move, tiles, cell); });
    return targets_.emplace(std::pair(move, tiles), std::move(cells)).first->second;
  }

  // Makes one action from every state, within a window. False if none is left.
  bool advance(size_t ticks, const Range& window) {
    const Tick tick = query_.tick + static_cast<Tick>(ticks);
    face_.set(tick);
    for (LayerId id = 0; id < layers_.size(); ++id) {
      if (layers_[id].now_range.empty()) continue;
      if (!layers_[id].shifts) layers_[id].shifts = shifts_of(id);
      for (const Shift& shift : *layers_[id].shifts) apply(shift, layers_[id], window);
      enter_odd_cells(id, window);
    }
    Range reached;
    for (const LayerBits& layer : layers_) reached = reached | layer.next_range;
    if (!reached.empty()) mark_blocked(tick, reached);
    for (LayerBits& layer : layers_) {
      layer.now.clear(layer.now_range);
      std::swap(layer.now, layer.next);
      Range& range = layer.now_range = std::exchange(layer.next_range, {});
      uint64_t* const words = layer.now.words();
      take_away(words + range.first, blocked_.words() + range.first, range.last - range.first);
      while (!range.empty() && !words[range.first]) ++range.first;
      while (!range.empty() && !words[range.last - 1]) --range.last;
    }
    return !reached.empty();
  }

  void apply(const Shift& shift, const LayerBits& from, const Range& window) {
    const int64_t words_back = -shift.delta >> 6;
    const Range range =
        window & Range{from.now_range.first - words_back - 1, from.now_range.last - words_back};
    if (range.empty()) return;
    LayerBits& into = bits_of(shift.into);
    add_shifted(into.next.words() + range.first, from.now.words() + (range.first + words_back),
                -shift.delta & 63, shift.targets->words() + range.first, range.last - range.first);
    into.next_range = into.next_range | range;
    count_words(static_cast<size_t>(range.last - range.first));
  }

  void count_words(size_t words) {
    words_swept_ += words;
    meter_.work(1 + words / 16);
  }

  void enter_odd_cells(LayerId layer, const Range& window) {
    count_words(8 * tiles_.odd_cells().size() * board_.moves.size());
    for (const Cell to : tiles_.odd_cells()) {
      for (size_t move = 0; window.holds(to / 64) && move < board_.moves.size(); ++move) {
        if (!tiles_.leads_to(move, to) || !layers_[layer].now[to - board_.moves[move].delta])
          continue;
        const LayerId after = enter(layer, move, to);
        if (after == StateLayers::kBlocked) continue;
        LayerBits& into = bits_of(after);
        into.next.set(to);
        into.next_range = into.next_range | word_of(to);
      }
    }
  }

  // The layer after one step, at the tick that `face_` is set to.
  LayerId enter(LayerId layer, size_t index, Cell to) {
    const Move& move = board_.moves[index];
    const Cell from = to - move.delta;
    const unsigned tile = board_.tile_entered(move, to);
    if (!face_.allows(from, to, tile)) return StateLayers::kBlocked;
    return states_.after(layer, index, from, to, tile).layer;
  }

  // The cells on which an action that starts at `tick` may not end; see ClockFace.
  void mark_blocked(Tick tick, const Range& range) {
    blocked_.clear(range);
    const int64_t cols = board_.shape[2];
    const int64_t last_line = (std::min<int64_t>(64 * range.last, board_.size) - 1) / cols;
    for (size_t number = 0; number < walls_.size(); ++number) {
      const ShiftedLayer& layer = clocks_.shifted[number];
      for (Tick when = tick + !layer.also_before; when <= tick + 1; ++when) {
        const Point way = layer.travel(when);
        count_words(4 * static_cast<size_t>(range.last - range.first));
        for (int64_t line = 64 * range.first / cols; line <= last_line; ++line) {
          layer.each_run_over(board_, line, way, [&](int64_t first, int64_t last, int64_t source) {
            blocked_.add(walls_[number], line * cols + first - source, line * cols + first,
                         line * cols + last);
          });
        }
      }
    }
  }

  std::optional<Place> best_arrival() const {
    std::optional<Place> best;
    for (LayerId id = 0; id < layers_.size(); ++id) {
      const LayerBits& layer = layers_[id];
      if (layer.now_range.empty()) continue;
      if (best && states_.tiebreak(id) >= states_.tiebreak(best->layer)) continue;
      meter_.work(1 + query_.goals.size() / 16);
      const auto goal = std::ranges::find_if(query_.goals, [&](Cell at) { return layer.now[at]; });
      const int64_t word = layer.now_range.first;
      const auto any = static_cast<Cell>(64 * word + std::countr_zero(layer.now.words()[word]));
      const Cell cell = goal == query_.goals.end() ? any : *goal;
      if (stepper_.is_goal(cell, states_.mode(id))) best = {id, cell};
    }
    return best;
  }

  Outcome route_to(Place place, size_t ticks) {
    const double unit = ticks ? board_.moves[0].cost * board_.lowest_cost : 0;
    Outcome outcome{
        .status = Status::kFound, .cost = unit * static_cast<double>(ticks), .states = effort()};
    outcome.moves.resize(ticks);
    int64_t longest = 0;
    for (const Move& move : board_.moves) longest = std::max(longest, std::abs(delta_of(move)));
    for (; !kept_.empty(); kept_.pop_back()) {
      const size_t first = (kept_.size() - 1) * kKeptEvery;
      const auto within_reach = [&](size_t since) {
        const int64_t reach = longest * static_cast<int64_t>(ticks - since) / 64 + 1;
        return everywhere_ & Range{place.cell / 64 - reach, place.cell / 64 + reach + 1};
      };
      std::deque<Snapshot> between;
      kept_.back().restore(layers_, within_reach(first));
      for (size_t since = first; since < ticks; ++since) {
        between.emplace_back(layers_, meter_);
        advance(since, within_reach(since + 1));
      }
      for (; ticks > first; between.pop_back()) {
        face_.set(query_.tick + static_cast<Tick>(--ticks));
        outcome.moves[ticks] = step_back(place, between.back());
      }
    }
    outcome.start = place.cell;
    return outcome;
  }

  // Moves `place` to one in `before` that leads to it, and gives the move that does.
  MoveIndex step_back(Place& place, const Snapshot& before) {
    for (size_t move = 0; move < board_.moves.size(); ++move) {
      const Cell from = place.cell - board_.moves[move].delta;
      for (LayerId id = 0; tiles_.leads_to(move, place.cell) && id < before.layers(); ++id) {
        if (!before.has(id, from) || enter(id, move, place.cell) != place.layer) continue;
        place = {id, from};
        return static_cast<MoveIndex>(move);
      }
    }
    throw std::logic_error("a swept state has no predecessor");
  }

  const Board& board_;
  const Clocks& clocks_;
  const Query& query_;
  Meter& meter_;
  const Range everywhere_{0, (int64_t{board_.size} + 63) / 64};
  Stepper stepper_;
  ClockFace face_;
  StateLayers states_;
  CommonTiles tiles_;
  std::map<std::pair<size_t, TileSet>, BitString> targets_;  // by move and tiles
  std::vector<BitString> walls_;                             // of each shifted layer, at tick 0
  BitString blocked_;
  std::deque<LayerBits> layers_;
  std::deque<Snapshot> kept_;
  size_t words_swept_ = 0;
};

}  // namespace

Outcome layered_frames(const World& world, const Query& query, Meter& meter) {
  if (query.field || query.goal_kind == GoalKind::kOffTheMap) return {.status = Status::kGaveUp};
  try {
    return LayeredFrames(world, query, meter).run();
  } catch (const TooManyLayers&) {
    return {.status = Status::kGaveUp};
  }
}

}  // namespace rulepath
