#include "bounds/backward_search.hpp"

#include "search/bucket_sizes.hpp"
#include "search/reach.hpp"
#include "support/inlining.hpp"
#include "support/tolerance.hpp"

namespace rulepath {
namespace {

constexpr size_t kStartsWatched = 8;
constexpr double kBucketsPerExtraCost = 512;  // at most, so that the ring reaches that far
constexpr double kBeyondStart = 1.25;
constexpr size_t kSlice = 1024;  // labels expanded between two looks at the meter

Zeroed<uint8_t> usable_cells(const World& world, const Query& query,
                             std::span<const uint8_t> corridor, Meter& meter) {
  Zeroed<uint8_t> cells = world.clocks.closing.empty() ? cells_to_stand_on(world, query, meter)
                                                       : cells_in_reach(world, query, meter);
  meter.in_slices(corridor.size(), [&](size_t first, size_t last) {
    std::transform(cells.data() + first, cells.data() + last, corridor.data() + first,
                   cells.data() + first, std::bit_and<>());
  });
  return cells;
}

template <class T>
void fill(PerCell<T>& items, size_t count, T value, Meter& meter) {
  meter.charge(count * sizeof(T));
  items.reserve(count);
  meter.in_slices(count, [&](size_t, size_t last) { items.resize(last, value); });
}

template <class T, class Test>
std::span<T> keep_if(std::span<T> items, Test&& test) {
  T* kept = items.data();
  for (const T item : items) {
    *kept = item;
    kept += test(item);
  }
  return {items.data(), kept};
}

}  // namespace

BackwardSearch::BackwardSearch(const World& world, const Query& query, const Relaxation& relaxation,
                               const Consumption* tiebreak, Meter& meter)
    : world_(world),
      board_(world.board),
      relaxation_(relaxation),
      abstraction_(relaxation.abstraction),
      tiebreak_(tiebreak),
      meter_(meter),
      usable_(usable_cells(world, query, relaxation.corridor, meter)),
      is_barrier_(meter, board_.size),
      predecessors_(board_, usable_.data(), meter),
      move_prices_(board_.moves.size(), relaxation.prices.back()),
      batch_(meter),
      sorted_(meter),
      taken_(meter),
      kinds_(meter),
      arrivals_(meter),
      offers_(meter) {
  for (size_t i = 0; i < query.amounts.size(); ++i) {
    const Budget& budget = world.budgets[i];
    const double price = relaxation.prices[i];
    for (size_t move = 0; move < move_prices_.size(); ++move) {
      move_prices_[move] += price * static_cast<double>(budget.spent_by(move, kNoTile));
    }
    for (unsigned tile = 0; tile < kNoTile; ++tile) {
      tile_prices_[tile] += price * static_cast<double>(budget.spent_by(kMaxMoves, tile));
    }
    if (budget.climbs && board_.heights) {
      predecessors_.limit_rise(static_cast<double>(budget.cap), meter);
    }
  }
  for (size_t event = 0; event < abstraction_.events.size(); ++event) {
    is_barrier_[abstraction_.events[event]] = abstraction_.is_barrier[event];
    has_barriers_ |= abstraction_.is_barrier[event] != 0;
  }
  list_edges();
}

double BackwardSearch::weight(size_t move, Cell from, Cell to) const {
  const Move& made = board_.moves[move];
  return (relaxation_.counts_costs ? board_.step_cost(made, from, to) : 0) + move_prices_[move] +
         tile_prices_[board_.tile_entered(made, to)];
}

void BackwardSearch::list_edges() {
  const size_t layers = abstraction_.layers, symbols = abstraction_.symbols;
  const double per_cost = relaxation_.counts_costs;
  meter_.charge(layers * symbols * (board_.moves.size() + 1) * sizeof(Edge));
  entering_.resize(layers * symbols);
  counts_.resize(layers * symbols);
  on_the_spot_.resize(layers);
  for (size_t index = 0; index < board_.moves.size(); ++index) {
    const Move& move = board_.moves[index];
    for (uint32_t layer = 0; layer < layers; ++layer) {
      meter_.work(symbols);
      for (size_t symbol = 0; symbol < (move.enters() ? symbols : 1); ++symbol) {
        const auto [next, extra_cost] = abstraction_.change(layer, index, symbol);
        const auto to = static_cast<size_t>(next);
        if (next < 0 || (!move.enters() && to == layer)) continue;
        most_extra_cost_ = std::max(most_extra_cost_, per_cost * extra_cost);
        std::vector<Edge>& edges =
            move.enters() ? entering_[to * symbols + symbol] : on_the_spot_[to];
        edges.push_back({per_cost * extra_cost + move_prices_[index], per_cost * move.cost,
                         move.delta, layer, tiebreak_ ? tiebreak_->by_move[index] : 0u,
                         static_cast<MoveIndex>(index)});
      }
    }
  }
}

void BackwardSearch::start_queue() {
  const auto [width, longest_step] =
      bucket_sizes(board_, [&](size_t move, Cell cell) { return weight(move, cell, cell); });
  const double dearest = longest_step + std::ranges::max(tile_prices_) + most_extra_cost_;
  queue_.emplace(meter_, std::max(width, most_extra_cost_ / kBucketsPerExtraCost), dearest);
}

void BackwardSearch::begin() {
  const size_t states = board_.size * abstraction_.layers;
  field_ = {};
  fill(field_.costs, states, kInfinity, meter_);
  fill(field_.moves, states, CostField::kArrived, meter_);
  if (tiebreak_) fill(field_.tiebreaks, states, 0u, meter_);
  batch_.clear();
  start_queue();
}

void BackwardSearch::add_target(Cell cell, size_t layer, double cost, MoveIndex move) {
  meter_.work();
  const size_t state = cell * abstraction_.layers + layer;
  if (!usable_[cell] || cost >= field_.costs[state]) return;
  field_.costs[state] = cost;
  field_.moves[state] = move;
  batch_.push_back({cost, cell, static_cast<uint32_t>(layer)});
}

// Targets skip the queue. Where nearly every cell is one, few then need to be expanded again.
CostField BackwardSearch::finish(std::span<const Cell> starts) {
  expand({batch_.begin(), batch_.size()});
  return run(starts.first(std::min(starts.size(), kStartsWatched)));
}

CostField BackwardSearch::field_to_enter(Cell event) {
  begin();
  for (uint32_t layer = 0; layer < abstraction_.layers; ++layer) {
    const Label entered{0, event, layer};
    offer_entries({&entered, 1});
  }
  return run();
}

CostField BackwardSearch::run(std::span<const Cell> starts) {
  while (queue_->pop(batch_)) {
    const double reached = queue_->lower_bound();
    const auto is_passed = [&](Cell start) {
      return field_.costs[start * abstraction_.layers] * kBeyondStart < reached;
    };
    if (std::ranges::any_of(starts, is_passed)) {
      cap_costs(reached);
      break;
    }
    expand({batch_.begin(), batch_.size()});
  }
  return std::move(field_);
}

void BackwardSearch::cap_costs(double most) {
  meter_.in_slices(field_.costs.size(), [&](size_t first, size_t last) {
    for (size_t state = first; tiebreak_ && state < last; ++state) {
      if (field_.costs[state] + tie_margin(most) >= most) field_.tiebreaks[state] = 0;
    }
    for (double& cost : std::span(field_.costs).subspan(first, last - first)) {
      cost = std::min(cost, most);
    }
  });
}

// Labels of one layer and symbol have the same edges, so each edge is followed from all of them in
// one short loop. A random map makes branches unpredictable, so the loops write every item out and
// keep it or not by arithmetic.
void BackwardSearch::expand(std::span<Label> labels) {
  const double* const costs = field_.costs.data();
  const size_t layers = abstraction_.layers;
  const auto two_rows = static_cast<Cell>(2 * board_.shape[2]);
  for (size_t first = 0; first < labels.size(); first += kSlice) {
    std::span<Label> slice = labels.subspan(first, std::min(kSlice, labels.size() - first));
    meter_.work(slice.size() * board_.exit_groups());
    slice = keep_if(slice, [&](const Label& label) {
      for (const Cell soon : {label.cell - two_rows, label.cell + two_rows}) {
        prefetch(costs + std::min(soon, board_.size - 1) * layers + label.layer);
      }
      return label.cost <= costs[label.cell * layers + label.layer];
    });
    entering_.size() > 1 ? sort_and_expand(slice) : expand_alike(slice);
  }
}

size_t BackwardSearch::kind_of(const Label& label) const {
  return label.layer * abstraction_.symbols + abstraction_.symbol(label.cell);
}

// A counting sort, over only the kinds that occur.
void BackwardSearch::sort_and_expand(std::span<const Label> labels) {
  size_t* const kinds = kinds_.room_for(labels.size() + 1);
  size_t* last = kinds;
  for (const Label& label : labels) last += counts_[*last = kind_of(label)]++ == 0;
  uint32_t end = 0;
  for (const size_t kind : std::span(kinds, last)) end += std::exchange(counts_[kind], end);
  Label* const sorted = sorted_.room_for(labels.size() + 1);
  for (const Label& label : labels) sorted[counts_[kind_of(label)]++] = label;
  end = 0;
  for (const size_t kind : std::span(kinds, last)) {
    const uint32_t first = std::exchange(end, std::exchange(counts_[kind], 0));
    expand_alike({sorted + first, sorted + end});
  }
}

void BackwardSearch::expand_alike(std::span<Label> labels) {
  if (!labels.empty() && !on_the_spot_[labels[0].layer].empty()) offer_turns(labels);
  if (has_barriers_) {
    labels = keep_if(labels, [&](const Label& label) { return !is_barrier_[label.cell]; });
  }
  if (!labels.empty()) offer_entries(labels);
}

void BackwardSearch::offer_turns(std::span<const Label> labels) {
  Arrival* const arrivals = arrivals_.room_for(labels.size());
  std::ranges::transform(labels, arrivals, [&](const Label& label) {
    return Arrival{label.cost, 1, label.cell, tiebreak_of(label)};
  });
  follow_all(on_the_spot_[labels[0].layer], {arrivals, labels.size()}, false);
}

void BackwardSearch::offer_entries(std::span<const Label> labels) {
  const Layer terrain = board_.costs;
  const uint8_t* const tiles = board_.tiles;
  Arrival* const arrivals = arrivals_.room_for(labels.size());
  std::ranges::transform(labels, arrivals, [&](const Label& label) {
    const uint8_t tile = tiles[label.cell];
    return Arrival{label.cost + tile_prices_[tile], terrain ? terrain[label.cell] : 1, label.cell,
                   tiebreak_ ? tiebreak_of(label) + tiebreak_->by_tile[tile] : 0};
  });
  follow_all(entering_[kind_of(labels[0])], {arrivals, labels.size()},
             board_.average_costs && terrain);
  for (size_t i = 0; !board_.regular() && i < labels.size(); ++i)
    offer_irregular_entries(labels[i]);
}

void BackwardSearch::offer_irregular_entries(const Label& label) {
  const Cell to = label.cell;
  predecessors_.each_irregular(to, [&](Cell from, size_t move) {
    const size_t symbol = abstraction_.symbol(to);
    const uint32_t tiebreak =
        tiebreak_of(label) + (tiebreak_ ? (*tiebreak_)(move, board_.tiles[to]) : 0);
    for (const Edge& edge : entering_[kind_of(label)]) {
      if (edge.move != move) continue;
      const double extra_cost = abstraction_.change(edge.from_layer, move, symbol).extra_cost;
      const double cost =
          label.cost + (weight(move, from, to) + relaxation_.counts_costs * extra_cost);
      const FieldLayer layer(field_, abstraction_.layers, edge.from_layer);
      const Offer offer{cost, from, tiebreak};
      if (tiebreak_ ? layer.gains_by<true>(offer) : layer.gains_by<false>(offer)) {
        tiebreak_ ? take<true>({&offer, 1}, edge) : take<false>({&offer, 1}, edge);
      }
    }
  });
}

uint32_t BackwardSearch::tiebreak_of(const Label& label) const {
  return tiebreak_ ? field_.tiebreaks[label.cell * abstraction_.layers + label.layer] : 0;
}

void BackwardSearch::follow_all(std::span<const Edge> edges, std::span<Arrival> arrivals,
                                bool averaged) {
  const uint8_t* read = nullptr;
  for (const Edge& edge : edges) {
    if (const uint8_t* plane = predecessors_.plane(edge.move / 8); plane != read) {
      for (Arrival& arrival : arrivals) arrival.entries = plane[arrival.cell];
      read = plane;
    }
    if (tiebreak_) {
      averaged ? follow<true, true>(edge, arrivals) : follow<true, false>(edge, arrivals);
    } else {
      averaged ? follow<false, true>(edge, arrivals) : follow<false, false>(edge, arrivals);
    }
  }
}

// One edge leads to each cell from another cell, so its offers do not compete.
template <bool kTiebreak, bool kAveraged>
void BackwardSearch::follow(const Edge edge, std::span<const Arrival> arrivals) {
  const FieldLayer layer(field_, abstraction_.layers, edge.from_layer);
  const uint32_t bit = 1u << edge.move % 8;
  Offer* const offers = offers_.room_for(arrivals.size() + 1);
  Offer* out = offers;
  for (const Arrival& arrival : arrivals) {
    const bool exists = arrival.entries & bit;
    const Cell from = exists ? arrival.cell - edge.delta : arrival.cell;
    const double terrain =
        kAveraged ? 0.5 * (board_.costs[from] + arrival.terrain) : arrival.terrain;
    const Offer offer{arrival.cost + (edge.cost_per_terrain * terrain + edge.fixed_cost), from,
                      kTiebreak ? arrival.tiebreak + edge.tiebreak : 0};
    const bool is_better = layer.gains_by<kTiebreak>(offer);
    *out = offer;
    out += exists & is_better;
  }
  take<kTiebreak>({offers, out}, edge);
}

// Each of the offers must improve its state.
template <bool kTiebreak>
RULEPATH_INLINE void BackwardSearch::take(std::span<const Offer> offers, const Edge edge) {
  const FieldLayer layer(field_, abstraction_.layers, edge.from_layer);
  Label* const labels = taken_.room_for(offers.size() + 1);
  Label* out = labels;
  for (const Offer offer : offers) {
    const double before = layer.cost(offer.cell);
    const double cost = layer.take<kTiebreak>(offer, edge.move);
    *out = {cost, offer.cell, edge.from_layer};
    // A label that is already queued will read the new tiebreak.
    out += !kTiebreak || cost < before || !queue_->is_ahead(cost);
  }
  queue_->push_all({labels, out});
}

}  // namespace rulepath
