// A priority queue for Dijkstra's search that hands out labels in batches, mostly without a heap.
//
// Labels go into a ring of buckets by cost. If no step is cheaper than a bucket is wide, no label
// can improve another of its bucket, so their order does not matter (Dial). A cheaper step puts its
// label back into the current bucket, to be handed out in another round (delta-stepping). A bucket
// that takes many rounds is finished in order of cost, through a heap, which also holds the labels
// that lie beyond the ring. So any width gives exact costs, and none is worse than O(n log n).
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <deque>
#include <span>
#include <vector>

#include "support/buffers.hpp"

namespace rulepath {

// A Label has a `double cost`, which is never below that of the label it was made from.
template <class Label>
class BucketQueue {
 public:
  // The ring is made long enough for steps up to `longest_step`, within reason.
  BucketQueue(Meter& meter, double width, double longest_step)
      : meter_(meter), per_width_(1 / std::max(width, 1e-100)), heap_(meter) {
    const double buckets = std::min(longest_step * per_width_ + 2, kMostBuckets);
    ring_.resize(std::bit_ceil(static_cast<size_t>(buckets)));
    for (Growing<Label>*& bucket : ring_) bucket = &buckets_.emplace_back(meter);
    move_to(0);
  }

  void push(const Label& label) { push_all({&label, 1}); }

  void push_all(std::span<const Label> labels) {
    // As members, these would be read again after every write.
    const double per_width = per_width_, ring_end = ring_end_;
    Growing<Label>* const* const ring = ring_.data();
    const size_t mask = ring_.size() - 1;
    in_ring_ += labels.size();
    for (const Label& label : labels) {
      const double position = label.cost * per_width;
      if (position >= ring_end) [[unlikely]] {
        --in_ring_;
        push_on_heap(label);
      } else {
        ring[static_cast<size_t>(static_cast<int64_t>(position)) & mask]->push_back(label);
      }
    }
  }

  // True if every label of this cost or less was in a batch before the last one.
  bool has_passed(double cost) const { return cost * per_width_ < current_; }

  // True if no label of this cost has been handed out yet.
  bool is_ahead(double cost) const { return cost * per_width_ - current_ >= 1 && ring_end_ > 0; }

  // No label of the last batch or a later one costs less than this.
  double lower_bound() const { return current_ / per_width_ * (1 - 0x1p-50); }

  // Replaces `batch` by labels that may be expanded in any order. False if there are none left.
  bool pop(Growing<Label>& batch) {
    batch.clear();
    while (true) {
      if (!bucket_->empty()) {
        in_ring_ -= bucket_->size();
        batch.swap(*bucket_);
        if (++rounds_ > kUnorderedRounds) keep_only_cheapest(batch);
        if (!batch.empty()) return true;
      }
      if (!heap_.empty() && (heap_[0].cost * per_width_ - current_ < 1 || !in_ring_)) break;
      if (!in_ring_) return false;
      meter_.work();
      move_to(current_ + 1);
    }
    cheapest_ = heap_[0].cost;
    if (const double bucket = std::floor(cheapest_ * per_width_); bucket > current_)
      move_to(bucket);
    while (!heap_.empty() && heap_[0].cost == cheapest_) {
      meter_.work();
      std::pop_heap(heap_.begin(), heap_.end(), dearer);
      batch.push_back(heap_.back());
      heap_.pop_back();
    }
    rounds_ = kUnorderedRounds;
    return true;
  }

 private:
  static constexpr double kMostBuckets = 1024;
  static constexpr size_t kUnorderedRounds = 8;
  static constexpr auto dearer = [](const Label& a, const Label& b) { return a.cost > b.cost; };

  void move_to(double bucket) {
    current_ = bucket;
    rounds_ = 0;
    // Where doubles no longer count one by one, the ring stays empty.
    if (bucket >= 0x1p52) return static_cast<void>(ring_end_ = 0);
    ring_end_ = bucket + static_cast<double>(ring_.size());
    bucket_ = ring_[static_cast<size_t>(static_cast<int64_t>(bucket)) & (ring_.size() - 1)];
  }

  void push_on_heap(const Label& label) {
    heap_.push_back(label);
    std::push_heap(heap_.begin(), heap_.end(), dearer);
  }

  // Steps that cost nothing keep the cost last taken from the heap, and need not pass through it.
  void keep_only_cheapest(Growing<Label>& batch) {
    Label* kept = batch.begin();
    for (const Label& label : batch) {
      meter_.work();
      if (label.cost == cheapest_) {
        *kept++ = label;
      } else {
        push_on_heap(label);
      }
    }
    batch.set_end(kept);
  }

  Meter& meter_;
  double per_width_;
  double current_ = 0, ring_end_ = 0;  // numbers of buckets, counted from cost 0
  double cheapest_ = 0;
  size_t in_ring_ = 0, rounds_ = 0;
  std::deque<Growing<Label>> buckets_;
  std::vector<Growing<Label>*> ring_;
  Growing<Label>* bucket_ = nullptr;  // the current one
  Growing<Label> heap_;
};

}  // namespace rulepath
