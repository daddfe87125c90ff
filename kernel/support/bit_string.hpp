// Long strings of bits, read from any position.
#pragma once

#include <algorithm>

#include "support/buffers.hpp"
#include "support/range.hpp"

namespace rulepath {

// Zeros at first. A few words of zeros lie beyond each end, so that reads need no check.
class BitString {
 public:
  BitString(Meter& meter, size_t bits) : words_(meter, bits / 64 + 1 + 2 * kMargin) {}

  uint64_t* words() const { return words_.data() + kMargin; }
  bool operator[](int64_t bit) const { return words()[bit >> 6] >> (bit & 63) & 1; }
  void set(int64_t bit) { words()[bit >> 6] |= uint64_t{1} << (bit & 63); }

  void clear(const Range& range) {
    if (!range.empty()) std::fill(words() + range.first, words() + range.last, uint64_t{0});
  }

  // Sets those of the bits [first, last) that are set in `source`, `back` places earlier.
  void add(const BitString& source, int64_t back, int64_t first, int64_t last) {
    if (first >= last) return;
    const int64_t low = first >> 6, high = (last - 1) >> 6;
    for (int64_t at = low; at <= high; ++at) {
      uint64_t bits = word_from(source.words() + at + (-back >> 6), -back & 63);
      if (at == low) bits &= ~uint64_t{0} << (first & 63);
      if (at == high) bits &= ~uint64_t{0} >> (-last & 63);
      words()[at] |= bits;
    }
  }

  // The 64 bits that begin at that bit of a word.
  static uint64_t word_from(const uint64_t* word, int64_t bit) {
    return word[0] >> bit | word[1] << 1 << (63 - bit);
  }

 private:
  static constexpr size_t kMargin = 2;

  Zeroed<uint64_t> words_;
};

}  // namespace rulepath
