#include "support/bounded_words.hpp"

#include <atomic>

#include "support/memory_hints.hpp"

namespace rulepath {
namespace {

constexpr size_t kSmallWords = size_t{1} << 13, kMostReserved = size_t{1} << 28;

using Pages = HugePageAllocator<uint64_t>;

std::atomic<uint64_t*> spare_page;

}  // namespace

BoundedWords::~BoundedWords() {
  if (!reserved_bytes_) return;
  meter_.refund(reserved_bytes_);
  if (reserved_bytes_ == kHugePage) words_ = spare_page.exchange(words_);
  if (words_) Pages().deallocate(words_, reserved_bytes_ / sizeof(uint64_t));
}

void BoundedWords::make_room(size_t count) {
  // The system can take milliseconds to find a new huge page, which only a long search repays.
  const size_t small = spare_page.load() ? kSmallWords : 8 * kSmallWords;
  if (size_ <= small && size_ + count > small && reserve_all()) return;
  growing_.set_end(growing_.room_for(count) + count);
  words_ = growing_.begin();
}

bool BoundedWords::reserve_all() {
  const size_t bytes = (most_ * sizeof(uint64_t) + kHugePage - 1) / kHugePage * kHugePage;
  if (bytes > std::min(kMostReserved, meter_.bytes_left() / 8)) return false;
  uint64_t* room = bytes == kHugePage ? spare_page.exchange(nullptr) : nullptr;
  try {
    if (!room) room = Pages().allocate(bytes / sizeof(uint64_t));
  } catch (const std::bad_alloc&) {
    return false;  // the search may need far less
  }
  meter_.charge(reserved_bytes_ = bytes);
  std::copy_n(words_, size_, room);
  words_ = room;
  return true;
}

}  // namespace rulepath
