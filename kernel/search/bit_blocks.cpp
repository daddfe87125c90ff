// A* on a 4-way grid, on blocks of 8 by 8 cells that each fit a word. Some tiles may spend a
// budget; they are called walls here.
//
// With the Manhattan estimate, a move towards the goal keeps cost + estimate, and a move away, a
// detour, adds two. So there is no heap. The cells with some number of detours and of walls entered
// form a level: seeds from earlier levels, and all that those reach by moving towards the goal.
// Levels go by detours and then by walls, so a route enters as few walls as a cheapest one can.
//
// Whether a move finds anything new is too random for a branch, so the inner loops have few.
#include <span>

#include "search/block_flood.hpp"
#include "search/block_map.hpp"
#include "search/search.hpp"
#include "support/inlining.hpp"

namespace rulepath {
namespace {

constexpr Amount kUnlimited = std::numeric_limits<Amount>::max();
constexpr size_t kBatch = 32;
constexpr ptrdiff_t kAhead = 10;
constexpr size_t kCachedBlocks = 1 << 15;

enum class Method {
  kLayered,   // visits a cell again whenever it gets there through fewer walls
  kOneLayer,  // visits a cell once, which is exact until the limit first stops a move
};

template <bool kHasWalls>
class BlockSearch {
 public:
  // `until_flood` counts the visits left before it is worth asking whether there is a route at all.
  BlockSearch(const BlockTask& task, Method method, int64_t& until_flood, Meter& meter)
      : task_(task),
        method_(method),
        until_flood_(until_flood),
        meter_(meter),
        layer_count_(method == Method::kLayered ? static_cast<size_t>(task.limit) + 1 : 1),
        blocks_(task, layer_count_, meter),
        stack_(meter),
        visits_(meter),
        earlier_(meter),
        walls_reached_(meter) {}

  Outcome run() {
    const auto [first, start_bit] = blocks_.start();
    link(first);
    layer(first).unseen &= ~start_bit;
    add_pending(first, start_bit);

    for (int64_t detours = 0;; ++detours) {
      if (search_levels()) {
        const Point start = task_.board.point(task_.start), goal = task_.board.point(task_.goal);
        return route(std::abs(start[1] - goal[1]) + std::abs(start[2] - goal[2]) + 2 * detours);
      }
      if (visits_.empty()) return {};
      if (kHasWalls && flood_finds_no_route()) return {};
      if (method_ == Method::kOneLayer && visits_.back().spent == task_.limit) {
        return {.status = Status::kGaveUp};
      }
      earlier_.swap(visits_);
      visits_.clear();
      batch_size_ = kBatch;
      if (Visit& only = earlier_[0]; earlier_.size() == 1 && only.block != blocks_.goal().block) {
        with_ways(only.block, [&]<Ways kTowards>() { detours += follow_corridor<kTowards>(only); });
      }
    }
  }

 private:
  using Block = BlockMap::Block;
  using Layer = BlockMap::Layer;

  // Cells that joined a level.
  struct Visit {
    Bits cells;
    BlockId block;
    uint32_t spent;
  };

  Layer& layer(BlockId id) const {
    return BlockMap::layer_of(kHasWalls ? layers_ : blocks_.layers(0), id);
  }

  void set_spent(size_t spent) {
    spent_ = spent;
    layers_ = blocks_.layers(std::min(spent, layer_count_ - 1));
  }

  RULEPATH_OUT_OF_LINE void link(BlockId id) {
    blocks_.link(id);
    allow_for_new_blocks();
  }

  void allow_for_new_blocks() {
    set_spent(spent_);
    const auto height = top_ - stack_.begin();
    top_ = stack_.room_for(blocks_.size() + 1) + height;
  }

  // Moves the only visit of a level on through its block for as long as each level is just one step
  // away from the goal, as in a corridor. Returns how many levels that passed.
  template <Ways kTowards>
  RULEPATH_INLINE int64_t follow_corridor(Visit& visit) {
    constexpr Ways kAway = other_ways(kTowards);
    if (kHasWalls) set_spent(visit.spent);
    const Block& block = blocks_[visit.block];
    const ByWay& towards = kTowards == kEveryWay ? blocks_.exits(block).towards : kNoMasks;
    const ByWay& away = kTowards == kEveryWay ? blocks_.exits(block).away : kNoMasks;
    Bits leads_out_away = 0, ends_corridor = block.walls;
    for (const Way way : kFourWays) {
      const Bits leads_out = moved_across(layer(block.next[way]).unseen, opposite(way));
      if (has(kAway, way)) leads_out_away |= leads_out;
      if (has(kTowards, way)) ends_corridor |= leads_out;
    }
    Layer own = layer(visit.block);
    int64_t levels = 0;
    for (; !(visit.cells & leads_out_away); ++levels) {
      const Arrivals arrivals = step<kAway>(visit.cells, away);
      const Bits fresh = arrivals.cells & own.unseen;
      if (!fresh || fresh & ends_corridor || step<kTowards>(fresh, towards).cells & own.unseen)
        break;
      record(own, fresh, arrivals);
      visit.cells = fresh;
    }
    if (kHasWalls) close_to_later_layers(visit.block, layer(visit.block).unseen ^ own.unseen);
    layer(visit.block) = own;
    return levels;
  }

  // It is no use reaching these cells again through more walls.
  RULEPATH_INLINE void close_to_later_layers(BlockId id, Bits cells) {
    Layer* later = &layer(id);
    for (size_t more = spent_ + 1; more < layer_count_ && (++later)->unseen & cells; ++more) {
      later->unseen &= ~cells;
    }
  }

  bool flood_finds_no_route() {
    // Along a corridor, where a level has one visit, a flood is no faster.
    if ((until_flood_ -= static_cast<int64_t>(visits_.size()) - 1) > 0) return false;
    until_flood_ = kUnlimited;
    const bool has_route = flood_reaches_goal(blocks_, task_.limit, meter_);
    allow_for_new_blocks();
    return !has_route;
  }

  // Works through the levels with one more detour than `earlier_`. True at the goal.
  bool search_levels() {
    const Visit *visit = earlier_.begin(), *const end = earlier_.end();
    meter_.work(earlier_.size());
    for (size_t spent = visit == end ? 0 : visit->spent;;) {
      if (kHasWalls) set_spent(spent);
      for (; visit != end && visit->spent == spent; ++visit) {
        fetch_ahead_of(visit, end);
        with_ways(visit->block, [&]<Ways kTowards>() { step_away<kTowards>(*visit); });
      }
      if (kHasWalls) enter_walls();
      if (close_level()) return true;
      if (!kHasWalls) return false;
      if (!walls_reached_.empty() && static_cast<Amount>(spent) < task_.limit) {
        ++spent;
      } else if (visit != end) {
        spent = visit->spent;
      } else {
        return false;
      }
    }
  }

  bool outgrows_cache() const { return blocks_.size() * layer_count_ > kCachedBlocks; }

  // A block names its neighbours, so it is fetched well before them.
  RULEPATH_INLINE void fetch_ahead(BlockId later, BlockId sooner) const {
    prefetch(&blocks_[later]);
    prefetch(&layer(later));
    for (const BlockId next : blocks_[sooner].next) {
      prefetch(&blocks_[next].pending);
      prefetch(&layer(next).high);
    }
  }

  RULEPATH_INLINE void fetch_ahead_of(const Visit* visit, const Visit* end) const {
    if (outgrows_cache() && end - visit > 2 * kAhead)
      fetch_ahead(visit[2 * kAhead].block, visit[kAhead].block);
  }

  // Calls `work` with the block's moves towards the goal as a constant, which halves its work.
  template <class Work>
  RULEPATH_INLINE void with_ways(BlockId id, Work&& work) const {
    constexpr Ways left = 1 << kLeft, up = 1 << kUp, right = 1 << kRight, down = 1 << kDown;
    const Ways towards = blocks_[id].towards;
    if (towards == (right | down)) return work.template operator()<right | down>();
    if (towards == (right | up)) return work.template operator()<right | up>();
    if (towards == (left | down)) return work.template operator()<left | down>();
    if (towards == (left | up)) return work.template operator()<left | up>();
    work.template operator()<kEveryWay>();
  }

  template <Ways kTowards>
  RULEPATH_INLINE void step_away(Visit visit) {
    constexpr Ways kAway = other_ways(kTowards);
    const Block& block = blocks_[visit.block];
    const ByWay& masks = kTowards == kEveryWay ? blocks_.exits(block).away : kNoMasks;
    cross_edges<kAway>(block, visit.cells, masks);
    arrive(visit.block, step<kAway>(visit.cells, masks));
  }

  // The block reached last goes first. This order runs along the top of open ground.
  template <Ways kWays>
  RULEPATH_INLINE void cross_edges(const Block& block, Bits cells, const ByWay& masks) {
    if constexpr (has(kWays, kDown)) cross(block, cells & masks[kDown], kDown);
    if constexpr (has(kWays, kRight)) cross(block, cells & masks[kRight], kRight);
    if constexpr (has(kWays, kUp)) cross(block, cells & masks[kUp], kUp);
    if constexpr (has(kWays, kLeft)) cross(block, cells & masks[kLeft], kLeft);
  }

  RULEPATH_INLINE void cross(const Block& block, Bits cells, Way way) {
    arrive(block.next[way],
           {moved_across(cells, way), way & 1 ? kAllCells : 0, way & 2 ? kAllCells : 0});
  }

  RULEPATH_INLINE void arrive(BlockId id, const Arrivals& arrivals) {
    Layer& own = layer(id);
    const Bits fresh = arrivals.cells & own.unseen;
    record(own, fresh, arrivals);
    add_pending(id, fresh);
  }

  RULEPATH_INLINE static void record(Layer& own, Bits fresh, const Arrivals& arrivals) {
    own.unseen ^= fresh;
    own.low |= arrivals.low & fresh;
    own.high |= arrivals.high & fresh;
  }

  RULEPATH_INLINE void add_pending(BlockId id, Bits cells) {
    Bits& pending = blocks_[id].pending;
    *top_ = id;
    top_ += (cells != 0) & (pending == 0);
    pending |= cells;
  }

  // Seeds the level with the walls that the one before it reached. Most lead nowhere new.
  void enter_walls() {
    meter_.work(walls_reached_.size());
    for (const Visit& walls : walls_reached_) {
      fetch_ahead_of(&walls, walls_reached_.end());
      Block& block = blocks_[walls.block];
      const Bits unseen = layer(walls.block).unseen;
      Bits useful = walls.block == blocks_.goal().block ? blocks_.goal().bit : 0;
      for (const Way way : kFourWays) {
        useful |= moved(unseen, way) | moved_across(layer(block.next[opposite(way)]).unseen, way);
      }
      block.entered |= walls.cells & useful;
      add_pending(walls.block, walls.cells & useful);
    }
    walls_reached_.clear();
  }

  // Spreads the pending cells towards the goal, over floor. True at the goal.
  bool close_level() {
    while (top_ != stack_.begin()) {
      // Last in, first out heads for the goal. Taking several lets the processor overlap them.
      std::array<BlockId, kBatch> batch;
      size_t count = 0;
      do {
        batch[count++] = *--top_;
      } while (count < batch_size_ && top_ != stack_.begin());
      meter_.work(count);
      for (size_t at = 0; outgrows_cache() && at < count; ++at) fetch_ahead(batch[at], batch[at]);
      for (const BlockId id : std::span(batch.data(), count)) {
        if (!blocks_[id].next[0]) [[unlikely]] {
          link(id);
        }
        Bits cells;
        with_ways(id, [&]<Ways kTowards>() { cells = visit_block<kTowards>(id); });
        if (id == blocks_.goal().block && cells & blocks_.goal().bit) return true;
      }
    }
    return false;
  }

  template <Ways kTowards>
  RULEPATH_INLINE Bits visit_block(BlockId id) {
    Block& block = blocks_[id];
    Layer& own = layer(id);
    const ByWay& masks = kTowards == kEveryWay ? blocks_.exits(block).towards : kNoMasks;
    const Bits pending = std::exchange(block.pending, 0);
    const Bits walls = kHasWalls ? block.walls & ~std::exchange(block.entered, 0) : 0;
    const Bits cells = spread<kTowards>(pending & ~walls, own.unseen & ~walls, masks);
    // Moves towards the goal never go round in a circle, so any of these can be a cell's parent.
    const Arrivals arrivals = step<kTowards>(cells, masks);
    const Bits fresh = arrivals.cells & own.unseen, reached = fresh | pending;
    record(own, fresh, arrivals);
    if constexpr (kHasWalls) {
      note(walls_reached_, reached & walls, id);
      close_to_later_layers(id, reached);
    }
    note(visits_, cells, id);
    cross_edges<kTowards>(block, cells, masks);
    return cells;
  }

  RULEPATH_INLINE void note(Growing<Visit>& list, Bits cells, BlockId id) {
    Visit* const end = list.room_for(1);
    *end = {cells, id, static_cast<uint32_t>(spent_)};
    list.set_end(end + (cells != 0));
  }

  Outcome route(int64_t length) {
    Outcome outcome{.status = Status::kFound,
                    .cost = task_.board.moves[0].cost * static_cast<double>(length),
                    .start = task_.start};
    outcome.moves.resize(static_cast<size_t>(length));
    BlockId id = blocks_.goal().block;
    Bits at = blocks_.goal().bit;
    MoveIndex* const end = outcome.moves.data() + length;
    meter_.in_slices(outcome.moves.size(), [&](size_t first, size_t last) {
      std::tie(id, at) = trace_back(id, at, end - last, end - first);
    });
    return outcome;
  }

  // Fills in the moves that end on a cell, and returns the cell where they begin.
  std::pair<BlockId, Bits> trace_back(BlockId id, Bits at, MoveIndex* first, MoveIndex* move) {
    while (move != first) {
      if (kHasWalls && blocks_[id].walls & at) set_spent(spent_ - 1);
      const Bits low = layer(id).low, high = layer(id).high;
      const Bits walls = kHasWalls ? blocks_[id].walls : 0;
      // Undoes a run of one move, up to a wall or into the next block.
      const auto undo = [&](Way way, Bits reached_so) {
        const Way back = opposite(way);
        do {
          *--move = static_cast<MoveIndex>(way);
          if (at & kEdge[back]) {
            id = blocks_[id].next[back];
            at = moved_across(at, back);
            return;
          }
          at = shifted(at, back);
        } while (at & reached_so & ~walls && move != first);
      };
      if (high & at) {
        low& at ? undo(kDown, high & low) : undo(kRight, high & ~low);
      } else {
        low& at ? undo(kUp, ~high & low) : undo(kLeft, ~high & ~low);
      }
    }
    return {id, at};
  }

  const BlockTask& task_;
  Method method_;
  int64_t& until_flood_;
  Meter& meter_;
  size_t layer_count_, spent_ = 0, batch_size_ = 1;
  BlockMap blocks_;
  Bits* layers_ = nullptr;  // those for `spent_`
  Growing<BlockId> stack_;  // room for the blocks that have pending cells, up to `top_`
  BlockId* top_ = nullptr;
  Growing<Visit> visits_, earlier_;  // with this many detours and with one less, by walls entered
  Growing<Visit> walls_reached_;     // from this level, and so seeds of the next
};

// Below this many walls, layers cost too little for one layer to be worth trying first.
constexpr Amount kFewWalls = 4;
constexpr Amount kMostLayers = 255;

}  // namespace

Outcome bit_blocks(const World& world, const Query& query, Meter& meter) {
  if (!query.is_cell_to_cell()) return {.status = Status::kGaveUp};
  const Board& board = world.board;
  BlockTask task{board, query.starts[0], query.goals[0], board.enterable, {}, 0};
  if (task.start != task.goal && !board.enterable[board.tiles[task.goal]]) return {};
  task.limit = query.amounts.empty() ? kUnlimited : query.amounts[0];
  const auto& spends = (world.budgets.empty() ? world.tiebreak : world.budgets[0].spend).by_tile;
  const bool may_spend = task.limit > 0;
  for (size_t tile = 0; tile < task.floor.size(); ++tile) {
    task.walls[tile] = task.floor[tile] & (spends[tile] != 0) & may_spend;
    task.floor[tile] &= spends[tile] == 0;
  }
  if (task.walls == TileSet{}) task.limit = 0;
  // A flood costs a visit or two a block, and with more layers it can save more.
  int64_t until_flood = 64 + board.size / (task.limit > 1 ? 64 : 32);
  if (task.limit == 0) return BlockSearch<false>(task, Method::kLayered, until_flood, meter).run();
  if (task.limit >= kFewWalls) {
    Outcome outcome = BlockSearch<true>(task, Method::kOneLayer, until_flood, meter).run();
    if (outcome.status != Status::kGaveUp || task.limit >= kMostLayers) return outcome;
  }
  return BlockSearch<true>(task, Method::kLayered, until_flood, meter).run();
}

}  // namespace rulepath
