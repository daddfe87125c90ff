// The costs of a sweep at one tick and the next, for the lines of each layer that it has reached.
#pragma once

#include <deque>
#include <span>

#include "search/state_layers.hpp"
#include "support/range.hpp"

namespace rulepath {

// Loops over a line take so many columns at a time, so that they need no part for the rest.
constexpr int64_t kChunk = 32;

constexpr Range whole_chunks(Range cols) {
  return {cols.first / kChunk * kChunk, (cols.last + kChunk - 1) / kChunk * kChunk};
}

template <class Cost>
class CostLines {
 public:
  static constexpr Cost kNone = std::numeric_limits<Cost>::infinity();

  // Its arrays are by column. `now` and `next` hold kNone but for their ranges, also just beyond
  // the edges of the map.
  struct Line {
    Cost *now, *next;
    Cost *lowest, *to_goal;              // for the sweep's own use
    Range live{}, offered{}, bounded{};  // of `now`, `next` and `to_goal`
    int64_t number;
    LayerId layer;
    Zeroed<Cost> memory;
  };

  // A copy of `now` for every line.
  class Snapshot {
   public:
    struct Part {
      Line* line;
      Range cols;
      size_t stored_at;
    };

    Snapshot(const CostLines& lines, Meter& meter) : parts_(meter), costs_(meter) {
      for (Line* line : lines.live()) {
        const Range cols = line->live;
        meter.work(1 + cols.size() / 64);
        parts_.push_back({line, cols, costs_.size()});
        costs_.set_end(
            std::copy_n(line->now + cols.first, cols.size(), costs_.room_for(cols.size())));
      }
    }

    const Growing<Part>& parts() const { return parts_; }

    Cost at(const Part& part, int64_t col) const {
      if (!part.cols.holds(col)) return kNone;
      return costs_[part.stored_at + static_cast<size_t>(col - part.cols.first)];
    }

   private:
    Growing<Part> parts_;
    Growing<Cost> costs_;
  };

  // No move crosses more than `reach` columns.
  CostLines(const Board& board, int64_t reach, Meter& meter)
      : count_(board.size / static_cast<size_t>(board.shape[2])),
        margin_(whole_chunks({0, reach}).size()),
        width_(whole_chunks({0, board.shape[2]}).size()),
        meter_(meter) {}

  const std::vector<Line*>& live() const { return live_; }

  // A line in whose `next` the caller is about to write those columns.
  Line& offer_to(LayerId layer, int64_t number, Range cols) {
    while (by_layer_.size() <= layer) by_layer_.emplace_back(meter_, count_);
    Line*& line = by_layer_[layer][static_cast<size_t>(number)];
    if (!line) line = &add_line(layer, number);
    if (line->offered.empty()) offered_.push_back(line);
    line->offered = line->offered | whole_chunks(cols);
    return *line;
  }

  void offer_one(LayerId layer, int64_t number, int64_t col, Cost cost) {
    Cost& known = offer_to(layer, number, {col, col + 1}).next[col];
    known = std::min(known, cost);
  }

  // Calls `visit(line)` on each live line, and empties it.
  template <class Visit>
  void spend(Visit&& visit) {
    for (Line* line : live_) {
      visit(*line);
      std::fill_n(line->now + line->live.first, line->live.size(), kNone);
    }
    live_.clear();
  }

  // Makes the next tick the present one. `sift(line)` may drop costs from `next`, and gives the
  // columns that still have any.
  template <class Sift>
  void turn(Sift&& sift) {
    for (Line* line : offered_) {
      line->live = sift(*line);
      line->offered = {};
      std::swap(line->now, line->next);
      if (!line->live.empty()) live_.push_back(line);
    }
    offered_.clear();
  }

  void forget_lowest() {
    for (Line& line : lines_) {
      meter_.work(1 + width_ / 64);
      std::fill_n(line.lowest, width_, kNone);
    }
  }

  void forget_bounds() {
    for (Line& line : lines_) line.bounded = {};
  }

 private:
  Line& add_line(LayerId layer, int64_t number) {
    constexpr size_t kCacheLine = 64;
    const size_t stride = margin_ + width_, count = 4 * stride + kCacheLine / sizeof(Cost);
    meter_.work(1 + count / 64);
    meter_.charge(sizeof(Line) + 4 * sizeof(Line*));
    Zeroed<Cost> memory(meter_, count);
    std::fill_n(memory.data(), count, kNone);
    const size_t skipped = -reinterpret_cast<uintptr_t>(memory.data()) % kCacheLine / sizeof(Cost);
    Cost* const first = memory.data() + skipped + margin_;
    return lines_.emplace_back(Line{.now = first,
                                    .next = first + stride,
                                    .lowest = first + 2 * stride,
                                    .to_goal = first + 3 * stride,
                                    .number = number,
                                    .layer = layer,
                                    .memory = std::move(memory)});
  }

  size_t count_, margin_, width_;
  Meter& meter_;
  std::deque<Line> lines_;
  std::vector<Zeroed<Line*>> by_layer_;  // and then by number
  std::vector<Line*> live_, offered_;
};

}  // namespace rulepath
