// The inner loops of tick_sweep, each over one chunk of a line. They are kept this plain so that
// compilers vectorise them.
#pragma once

#include <bit>

#include "search/cost_lines.hpp"
#include "support/tolerance.hpp"

namespace rulepath {

// Costs are compared by their bits, which order as the numbers do.
template <class Cost>
using CostBits = std::conditional_t<sizeof(Cost) == 4, int32_t, int64_t>;

// Where `closed` is all ones, the offer becomes NaN, which is less than nothing.
template <class Cost>
void offer_chunk(Cost* __restrict out, const Cost* __restrict from, const Cost* __restrict terrain,
                 const int8_t* __restrict closed, Cost per_terrain, Cost fixed) {
  for (int64_t i = 0; i < kChunk; ++i) {
    const Cost cost = from[i] + (per_terrain * terrain[i] + fixed);
    const auto offer = std::bit_cast<Cost>(std::bit_cast<CostBits<Cost>>(cost) | closed[i]);
    out[i] = offer < out[i] ? offer : out[i];
  }
}

// Keeps the costs that are below those in `lowest` by more than rounding, and notes them there.
template <class Cost>
void keep_cheaper(Cost* __restrict costs, Cost* __restrict lowest) {
  for (int64_t i = 0; i < kChunk; ++i) {
    const Cost cost = costs[i], known = lowest[i];
    // Floats hold only whole costs. A part of the margin will do, since its losses may add up.
    const Cost rounding =
        std::is_same_v<Cost, float> ? 0 : static_cast<Cost>(tie_margin(known) / 4);
    costs[i] = cost < known - rounding ? cost : CostLines<Cost>::kNone;
    lowest[i] = costs[i] < known ? costs[i] : known;
  }
}

// Gives the least bound of those kept.
template <class Cost>
Cost keep_promising(Cost* __restrict costs, const Cost* __restrict to_goal,
                    const uint8_t* __restrict blocked, Cost limit) {
  constexpr auto kNoBits = std::bit_cast<CostBits<Cost>>(CostLines<Cost>::kNone);
  const auto most = std::bit_cast<CostBits<Cost>>(limit);
  auto lowest = kNoBits;
  for (int64_t i = 0; i < kChunk; ++i) {
    const auto cost = std::bit_cast<CostBits<Cost>>(costs[i]);
    const auto bound = std::bit_cast<CostBits<Cost>>(costs[i] + to_goal[i]);
    const auto kept = -CostBits<Cost>{bound < most} & -CostBits<Cost>{blocked[i] == 0};
    costs[i] = std::bit_cast<Cost>(kNoBits ^ ((kNoBits ^ cost) & kept));
    lowest = std::min(lowest, kNoBits ^ ((kNoBits ^ bound) & kept));
  }
  return std::bit_cast<Cost>(lowest);
}

}  // namespace rulepath
