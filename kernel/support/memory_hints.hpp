// Hints to the memory system. A search's front crosses a thousand rows at once, and with small
// pages each row is a page of its own. Huge pages save those address look-ups, and most page
// faults.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <vector>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

namespace rulepath {

constexpr size_t kHugePage = size_t{1} << 21;

// Only a hint, for a block whose pages are not yet touched.
inline void prefer_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  const size_t skipped = -reinterpret_cast<uintptr_t>(block) % kHugePage;
  if (bytes >= skipped + kHugePage) {
    madvise(static_cast<char*>(block) + skipped, (bytes - skipped) / kHugePage * kHugePage,
            MADV_HUGEPAGE);
  }
#endif
}

inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
  __builtin_prefetch(address);
#endif
}

template <class T>
struct HugePageAllocator {
  using value_type = T;

  HugePageAllocator() = default;
  template <class Other>
  HugePageAllocator(const HugePageAllocator<Other>&) {}
  bool operator==(const HugePageAllocator&) const = default;

  T* allocate(size_t count) {
    if (count * sizeof(T) < kHugePage) return static_cast<T*>(::operator new(count * sizeof(T)));
    if (count > PTRDIFF_MAX / 2 / sizeof(T)) throw std::bad_alloc();
    const size_t bytes = (count * sizeof(T) + kHugePage - 1) / kHugePage * kHugePage;
    void* block = ::operator new(bytes, std::align_val_t{kHugePage});
    prefer_huge_pages(block, bytes);
    return static_cast<T*>(block);
  }

  void deallocate(T* block, size_t count) {
    if (count * sizeof(T) < kHugePage) return ::operator delete(block);
    ::operator delete(block, std::align_val_t{kHugePage});
  }
};

// An array with an item for every cell.
template <class T>
using PerCell = std::vector<T, HugePageAllocator<T>>;

}  // namespace rulepath
