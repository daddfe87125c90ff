// Dijkstra's search from a relaxation's targets, backwards over its cells and layers.
#pragma once

#include "board/predecessors.hpp"
#include "bounds/cost_field.hpp"
#include "bounds/relaxation.hpp"
#include "search/search.hpp"
#include "support/bucket_queue.hpp"

namespace rulepath {

class BackwardSearch {
 public:
  // If `tiebreak` is set, fields count that too.
  BackwardSearch(const World& world, const Query& query, const Relaxation& relaxation,
                 const Consumption* tiebreak, Meter& meter);

  // False on walls, and on cells that close before any walker can be there.
  bool is_usable(Cell cell) const { return usable_[cell]; }

  const Predecessors& predecessors() const { return predecessors_; }

  // What a move costs in the relaxation, apart from the automata.
  double weight(size_t move, Cell from, Cell to) const;

  // To make a field: begin(), then add each target, then finish().
  void begin();
  void add_target(Cell cell, size_t layer, double cost, MoveIndex move = CostField::kArrived);
  // With `starts` it stops a little beyond the nearest one, and gives all farther states the cost
  // that it has come to. So a short query on a large map stays short.
  CostField finish(std::span<const Cell> starts = {});

  // The cost of entering a cell, in any layer. From the cell itself that is a round trip.
  CostField field_to_enter(Cell event);

 private:
  struct Label {
    double cost;
    Cell cell;
    uint32_t layer;
  };

  using Offer = FieldLayer::Offer;

  // A move into some layer, read backwards.
  struct Edge {
    double fixed_cost, cost_per_terrain;
    Cell delta;
    uint32_t from_layer, tiebreak;
    MoveIndex move;
  };

  // A label, with what it costs to come to its cell in one kind of way.
  struct Arrival {
    double cost, terrain;
    Cell cell;
    uint32_t tiebreak;
    uint32_t entries = 0;  // the cell's byte of one plane of the predecessors
  };

  void list_edges();
  void start_queue();
  void expand(std::span<Label> labels);
  size_t kind_of(const Label& label) const;
  void sort_and_expand(std::span<const Label> labels);
  void expand_alike(std::span<Label> labels);
  void offer_turns(std::span<const Label> labels);
  void offer_entries(std::span<const Label> labels);
  void offer_irregular_entries(const Label& label);
  uint32_t tiebreak_of(const Label& label) const;
  void follow_all(std::span<const Edge> edges, std::span<Arrival> arrivals, bool averaged);
  template <bool kTiebreak, bool kAveraged>
  void follow(Edge edge, std::span<const Arrival> arrivals);
  template <bool kTiebreak>
  void take(std::span<const Offer> offers, Edge edge);
  CostField run(std::span<const Cell> starts = {});
  void cap_costs(double most);

  const World& world_;
  const Board& board_;
  const Relaxation& relaxation_;
  const Abstraction& abstraction_;
  const Consumption* tiebreak_;
  Meter& meter_;
  Zeroed<uint8_t> usable_, is_barrier_;
  Predecessors predecessors_;
  std::vector<double> move_prices_;
  std::array<double, kNoTile + 1> tile_prices_{};
  std::vector<std::vector<Edge>> entering_;     // by layer and symbol
  std::vector<std::vector<Edge>> on_the_spot_;  // by layer
  double most_extra_cost_ = 0;
  bool has_barriers_ = false;
  CostField field_;
  Growing<Label> batch_, sorted_, taken_;
  std::vector<uint32_t> counts_;  // by kind, while labels are sorted; otherwise 0
  Growing<size_t> kinds_;         // those whose count is not 0
  Growing<Arrival> arrivals_;
  Growing<Offer> offers_;
  std::optional<BucketQueue<Label>> queue_;
};

}  // namespace rulepath
