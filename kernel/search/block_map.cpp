#include "search/block_map.hpp"

namespace rulepath {
namespace {

// Blocks that lie side by side are packed together, since their tiles share lines of the cache.
constexpr uint32_t kStripCols = 64;
// Strips are looked up by pages, so that a short search on a huge board clears little memory.
constexpr uint32_t kPageSide = 128, kStripsAcross = kPageSide / kStripCols;
constexpr uint32_t kPageStrips = kPageSide / 8 * kStripsAcross;
constexpr BlockId kOffBoard = 1;  // all solid; no block has the number 0

size_t count_blocks(const Board& board) {
  return static_cast<size_t>((board.shape[1] + 7) / 8 * ((board.shape[2] + 7) / 8));
}

bool is_cut(const Move& move) { return move.cut || !move.through.empty(); }

// For each move, the cells that it takes nearer to (row, col), which may lie just off the block.
ByWay towards_cell(int64_t row, int64_t col) {
  const auto first = [](int64_t count) {
    return count >= 64 ? kAllCells : (Bits{1} << std::max<int64_t>(count, 0)) - 1;
  };
  return {(~first(col + 1) & kFirstRow) * kFirstCol, ~first(8 * row + 8), first(col) * kFirstCol,
          first(8 * row)};
}

// Picks out the board's bytes of exits that have one move.
const TilePacker& with_exit(unsigned way) {
  const auto packer = [](unsigned move) {
    TileSet set;
    for (unsigned exits = 0; exits < set.size(); ++exits) set[exits] = exits >> move & 1;
    return TilePacker(set);
  };
  static const std::array packers{packer(kLeft), packer(kUp), packer(kRight), packer(kDown)};
  return packers[way];
}

}  // namespace

BlockMap::BlockMap(const BlockTask& task, size_t layer_count, Meter& meter)
    : board_(task.board),
      floor_(task.floor),
      walls_(task.walls),
      limit_(task.limit),
      has_cuts_(board_.max_rise < kInfinity || std::ranges::any_of(board_.moves, is_cut)),
      layer_count_(layer_count),
      words_per_block_(kBlockWords + layer_count * kLayerWords),
      goal_point_(board_.point(task.goal)),
      pages_across_(static_cast<size_t>(board_.shape[2]) / kPageSide + 1),
      pages_(meter, (static_cast<size_t>(board_.shape[1]) / kPageSide + 1) * pages_across_),
      strips_(meter),
      words_(meter, kOffBoard + (count_blocks(board_) + 1) * words_per_block_),
      exits_(meter) {
  if (has_cuts_) board_.find_exits(meter);
  words_.extend(kOffBoard + words_per_block_);
  std::fill_n(words_.begin(), words_.size(), 0);
  // Blocks differ only by lying before, level with or after the goal's, on each axis.
  for (const int64_t row : {int64_t{8}, goal_point_[1] % 8, int64_t{-1}}) {
    for (const int64_t col : {int64_t{8}, goal_point_[2] % 8, int64_t{-1}}) {
      const ByWay near = towards_cell(row, col);
      exits_.push_back({near, {~near[0], ~near[1], ~near[2], ~near[3]}});
    }
  }
  goal_ = place_of(goal_point_);
  start_ = place_of(board_.point(task.start));
  Block& first = (*this)[start_.block];
  first.floor |= start_.bit;  // whatever its tile
  first.walls &= ~start_.bit;
  open_layers(start_.block);
}

void BlockMap::link(BlockId id) {
  const int64_t row = (*this)[id].row, col = (*this)[id].col;
  const std::array next{holding(row, col - 8), holding(row - 8, col), holding(row, col + 8),
                        holding(row + 8, col)};
  (*this)[id].next = next;
  if (limit_ == 1) drop_thick_walls(id);
}

inline BlockId BlockMap::holding(int64_t row, int64_t col) {
  if (row < 0 || col < 0 || row >= board_.shape[1] || col >= board_.shape[2]) return kOffBoard;
  const auto down = static_cast<uint32_t>(row), across = static_cast<uint32_t>(col);
  uint32_t& page = pages_[down / kPageSide * pages_across_ + across / kPageSide];
  if (!page) [[unlikely]] {
    strips_.append(kPageStrips, 0);
    page = static_cast<uint32_t>(strips_.size());
  }
  BlockId& strip =
      strips_[page - 1 - (down % kPageSide / 8 * kStripsAcross + across % kPageSide / kStripCols)];
  if (!strip) strip = add_strip(down / 8 * 8, across / kStripCols * kStripCols);
  return strip + across % kStripCols / 8 * static_cast<BlockId>(words_per_block_);
}

BlockMap::Place BlockMap::place_of(const Point& at) {
  return {holding(at[1], at[2]), Bits{1} << (at[1] % 8 * 8 + at[2] % 8)};
}

BlockId BlockMap::add_strip(uint32_t top, uint32_t left) {
  const size_t first = words_.size();
  const auto end = static_cast<uint32_t>(std::min<int64_t>(left + kStripCols, board_.shape[2]));
  const size_t count = (end - left + 7) / 8;
  if (first + count * words_per_block_ > std::numeric_limits<BlockId>::max()) throw OutOfMemory{};
  words_.extend(count * words_per_block_);
  size_ += count;
  for (size_t id = first; left < end; left += 8, id += words_per_block_) {
    fill(static_cast<BlockId>(id), top, left);
  }
  return static_cast<BlockId>(first);
}

inline void BlockMap::fill(BlockId id, uint32_t top, uint32_t left) {
  const auto stride = static_cast<size_t>(board_.shape[2]);
  const size_t rows = std::min<size_t>(static_cast<size_t>(board_.shape[1]) - top, 8),
               cols = std::min<size_t>(stride - left, 8), corner = top * stride + left;
  const auto side = [](int64_t first, int64_t goal) {
    return uint32_t{first + 7 >= goal} + uint32_t{first > goal};
  };
  const uint32_t row_side = side(top, goal_point_[1]), col_side = side(left, goal_point_[2]);
  Block& block = (*this)[id];
  block = {.row = top,
           .col = left,
           .floor = floor_.block(board_.tiles + corner, stride, rows, cols),
           .walls = limit_ ? walls_.block(board_.tiles + corner, stride, rows, cols) : 0,
           .exits = 3 * row_side + col_side};
  open_layers(id);
  if (has_cuts_) {
    Exits own = exits(block);
    for (const Way way : kFourWays) {
      const Bits kept = with_exit(way).block(board_.exits(0) + corner, stride, rows, cols);
      own.towards[way] &= kept;
      own.away[way] &= kept;
    }
    block.exits = static_cast<uint32_t>(exits_.size());
    exits_.push_back(own);
  } else if (row_side != 1 && col_side != 1) {
    block.towards = 1u << (row_side ? kUp : kDown) | 1u << (col_side ? kLeft : kRight);
  }
}

inline void BlockMap::open_layers(BlockId id) {
  const Block& block = (*this)[id];
  for (size_t spent = 0; spent < layer_count_; ++spent) {
    const Bits walls = static_cast<Amount>(spent) < limit_ ? block.walls : 0;
    layer_of(layers(spent), id) = {block.floor | walls, 0, 0};
  }
}

// If only one wall may be entered, it is a dead end unless it has floor on two sides.
void BlockMap::drop_thick_walls(BlockId id) {
  const Block& block = (*this)[id];
  Bits one_side = 0, two_sides = id == goal_.block ? goal_.bit : 0;
  for (const Way way : kFourWays) {
    const Bits beside =
        moved(block.floor, way) | moved_across((*this)[block.next[opposite(way)]].floor, way);
    two_sides |= one_side & beside;
    one_side |= beside;
  }
  layer_of(layers(0), id).unseen &= block.floor | two_sides;
}

}  // namespace rulepath
