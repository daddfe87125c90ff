// The whole numbers [first, last), such as the words of a string or the columns of a line.
#pragma once

#include <algorithm>
#include <cstdint>

namespace rulepath {

struct Range {
  int64_t first = 0, last = 0;

  bool empty() const { return first >= last; }
  size_t size() const { return empty() ? 0 : static_cast<size_t>(last - first); }
  bool holds(int64_t number) const { return number >= first && number < last; }

  Range operator+(int64_t offset) const { return {first + offset, last + offset}; }

  Range operator&(const Range& other) const {
    return {std::max(first, other.first), std::min(last, other.last)};
  }

  // The least range that covers both.
  Range operator|(const Range& other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    return {std::min(first, other.first), std::max(last, other.last)};
  }
};

}  // namespace rulepath
