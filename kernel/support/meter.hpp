// What one search may use. Every strategy reports its work and its allocations here, and is
// stopped by an exception, so none needs an exit path of its own.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>

#include "support/disposal.hpp"

namespace rulepath {

struct OutOfTime {};
struct OutOfMemory {};

class Meter {
 public:
  // `check_signals` may throw, which is how Ctrl-C ends a search.
  Meter(double seconds, size_t bytes, std::function<void()> check_signals,
        double seconds_per_signal_check = kSecondsPerSignalCheck)
      : seconds_(seconds),
        seconds_per_signal_check_(seconds_per_signal_check),
        bytes_left_(bytes),
        check_signals_(std::move(check_signals)) {}

  Meter(const Meter&) = delete;
  ~Meter() {
    if (leftovers_.bytes() >= kSlowToRelease) destroy_in_background(std::move(leftovers_));
  }

  size_t bytes_left() const { return bytes_left_; }
  bool is_late() const { return elapsed() >= seconds_; }

  void charge(size_t bytes) {
    if (bytes > bytes_left_) throw OutOfMemory{};
    bytes_left_ -= bytes;
  }

  void refund(size_t bytes) { bytes_left_ += bytes; }

  // Releases a block and refunds it. Once the search is late, large blocks are left for afterwards.
  void give_back(const Block& block) {
    refund(block.bytes);
    if (block.bytes >= kLargeBlock && (interrupted_ || is_late())) {
      leftovers_.add(block);
    } else {
      block.release();
    }
  }

  // One unit is about one state expanded.
  void work(size_t units = 1) {
    countdown_ -= static_cast<int64_t>(units);
    if (countdown_ < 0) [[unlikely]] {
      check();
    }
  }

  // Calls `visit(first, last)` on slices of [0, count), for a loop whose items are quick.
  template <class Visit>
  void in_slices(size_t count, Visit&& visit) {
    size_t first = 0;
    for (; count - first > kSlice; first += kSlice) {
      visit(first, first + kSlice);
      check();
    }
    visit(first, count);
  }

  void check() {
    countdown_ = kUnitsPerCheck;
    const double now = elapsed();
    if (now >= seconds_) throw OutOfTime{};
    if (now >= next_signal_check_) {
      next_signal_check_ = now + seconds_per_signal_check_;
      check_signals_();
    }
  }

  // Says that an exception from Python is ending the search.
  void interrupt() { interrupted_ = true; }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr int64_t kUnitsPerCheck = 4096;
  // Checking signals takes the GIL, which can mean waiting for another thread.
  static constexpr double kSecondsPerSignalCheck = 0.05;
  static constexpr size_t kSlice = size_t{1} << 16;
  static constexpr size_t kLargeBlock = size_t{1} << 18;
  static constexpr size_t kSlowToRelease = size_t{1} << 27;

  double elapsed() const { return std::chrono::duration<double>(Clock::now() - began_).count(); }

  Clock::time_point began_ = Clock::now();
  double seconds_, seconds_per_signal_check_;
  double next_signal_check_ = seconds_per_signal_check_;
  size_t bytes_left_;
  int64_t countdown_ = 0;
  std::function<void()> check_signals_;
  bool interrupted_ = false;
  Leftovers leftovers_;
};

}  // namespace rulepath
