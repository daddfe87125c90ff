#include "board/tile_packer.hpp"

#include <bit>

#include "support/processor.hpp"

#ifdef RULEPATH_SSSE3
#include <tmmintrin.h>
#endif

namespace rulepath {
namespace {

#ifdef RULEPATH_SSSE3
const bool kHasSsse3 = has_ssse3();

// Packs eight groups of eight tiles that lie `stride` apart.
RULEPATH_SSSE3 uint64_t pack_by_shuffles(const uint8_t* by_nibble, const uint8_t* tiles,
                                         size_t stride) {
  const __m128i low_codes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(by_nibble));
  const __m128i high_codes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(by_nibble + 16));
  const __m128i powers_of_two = _mm_set1_epi64x(0x8040201008040201);
  uint64_t bits = 0;
  for (int pair = 0; pair < 4; ++pair, tiles += 2 * stride) {
    const __m128i codes =
        _mm_unpacklo_epi64(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(tiles)),
                           _mm_loadl_epi64(reinterpret_cast<const __m128i*>(tiles + stride)));
    // A shuffle gives zero where the index has its top bit set, so one of these two is zero.
    const __m128i members =
        _mm_or_si128(_mm_shuffle_epi8(low_codes, codes),
                     _mm_shuffle_epi8(high_codes, _mm_xor_si128(codes, _mm_set1_epi8(-128))));
    const __m128i bit =
        _mm_shuffle_epi8(powers_of_two, _mm_and_si128(_mm_srli_epi16(codes, 4), _mm_set1_epi8(7)));
    const int found = _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_and_si128(members, bit), bit));
    bits |= static_cast<uint64_t>(found) << 16 * pair;
  }
  return bits;
}
#endif

}  // namespace

TilePacker::TilePacker(const TileSet& set) : set_(set) {
  // Eight codes at a time, since a short search would otherwise spend a tenth of its time here.
  const auto members = std::bit_cast<std::array<uint64_t, 32>>(set);
  std::array<uint64_t, 4> words{};
  for (size_t high = 0; high < 16; ++high) {
    for (size_t half = 0; half < 2; ++half) {
      words[high / 8 * 2 + half] |= members[2 * high + half] << high % 8;
    }
  }
  by_nibble_ = std::bit_cast<decltype(by_nibble_)>(words);
}

uint64_t TilePacker::run(const uint8_t* tiles, size_t count) const {
  if (count == 64) return block(tiles, 8, 8, 8);
  const size_t whole = count / 8;
  return block(tiles, 8, whole, 8) | block(tiles + 8 * whole, 8, 1, count % 8) << 8 * whole;
}

uint64_t TilePacker::block(const uint8_t* corner, size_t stride, size_t rows, size_t cols) const {
#ifdef RULEPATH_SSSE3
  if (rows * cols == 64 && kHasSsse3) return pack_by_shuffles(by_nibble_.data(), corner, stride);
#endif
  uint64_t bits = 0;
  for (size_t row = 0; row < rows; ++row) {
    for (size_t col = 0; col < cols; ++col) {
      bits |= uint64_t{set_[corner[row * stride + col]]} << (8 * row + col);
    }
  }
  return bits;
}

}  // namespace rulepath
