// Shares out jobs that do not depend on each other, such as the fields to each of some items,
// between a few cores. Their results are the same whichever thread makes them.
#pragma once

#include <algorithm>
#include <atomic>
#include <deque>
#include <future>
#include <limits>
#include <optional>

#include "support/meter.hpp"

#if __has_include(<sys/resource.h>)
#include <sys/resource.h>
#endif

namespace rulepath {

// A thread reserves some 70 MB of addresses, and the C library aborts if it gets only part of that.
inline bool has_capped_memory() {
#ifdef RLIMIT_AS
  for (const auto kind : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit cap; getrlimit(kind, &cap) == 0 && cap.rlim_cur != RLIM_INFINITY) return true;
  }
#endif
  return false;
}

class SharedJobs {
 public:
  // Each job takes about `states` states. All of them together keep up to `bytes`.
  SharedJobs(size_t count, size_t states, size_t bytes, Meter& meter)
      : count_(count), meter_(meter) {
    if (states < kFewestStates || has_capped_memory()) return;
    static const size_t cores = std::thread::hardware_concurrency();
    // Any thread may come to do every job, so each needs room for that.
    const size_t have_room = meter.bytes_left() / (2 * bytes + 1);
    threads_ = std::max<size_t>(1, std::min({count, cores, have_room, kMostThreads}));
  }

  // The number of a job that no thread has had yet.
  std::optional<size_t> next() {
    const size_t job = next_++;
    return job < count_ ? std::optional(job) : std::nullopt;
  }

  // Calls `work(meter)` on each thread, which should take jobs until there are none left. A job may
  // be done twice.
  template <class Work>
  void run(Work&& work) {
    const size_t bytes = meter_.bytes_left();
    try {
      if (threads_ > 1) return run_with_helpers(work);
    } catch (const OutOfMemory&) {
      // One thread needs less, and the number of cores must not decide whether a query fits.
      meter_.refund(bytes - meter_.bytes_left());
      next_ = 0;
    }
    work(meter_);
  }

 private:
  static constexpr size_t kFewestStates = 1 << 13, kMostThreads = 4;

  template <class Work>
  void run_with_helpers(Work& work) {
    const size_t share = meter_.bytes_left() / threads_;
    std::deque<Helper> helpers;
    while (helpers.size() + 1 < threads_) {
      meter_.charge(share);
      helpers.emplace_back(share).start(work);
    }
    work(meter_);
    for (Helper& helper : helpers) meter_.refund(helper.finish(meter_));
  }

  // It leaves the time and Ctrl-C to the first thread, which stops it by destroying it.
  class Helper {
   public:
    explicit Helper(size_t bytes)
        : meter_(std::numeric_limits<double>::infinity(), bytes, [this] { end_if_stopped(); }, 0) {}

    ~Helper() { is_stopped_ = true; }

    // If no thread can be had, finish() makes the call, and finds no job left.
    template <class Work>
    void start(Work& work) {
      done_ =
          std::async(std::launch::async | std::launch::deferred, [this, &work] { work(meter_); });
    }

    // Gives the bytes that it has left.
    size_t finish(Meter& waiting) {
      while (done_.wait_for(std::chrono::milliseconds(5)) == std::future_status::timeout) {
        waiting.check();
      }
      done_.get();
      return meter_.bytes_left();
    }

   private:
    void end_if_stopped() const {
      if (is_stopped_) throw OutOfTime{};
    }

    std::atomic<bool> is_stopped_ = false;
    Meter meter_;
    std::future<void> done_;  // last, since destroying it waits for the thread
  };

  size_t count_, threads_ = 1;
  std::atomic<size_t> next_ = 0;
  Meter& meter_;
};

}  // namespace rulepath
