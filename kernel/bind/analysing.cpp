// The call that analyses a World. See _kernel.pyi.
#include <nanobind/ndarray.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include "analysis/findings.hpp"
#include "analysis/territories.hpp"
#include "bind/call.hpp"
#include "board_rules/layouts.hpp"

namespace rulepath {
namespace {

using namespace nb::literals;
using Bytes = nb::ndarray<nb::numpy, uint8_t, nb::ndim<1>>;

enum class Listing {
  kArrivals,
  kLostStates,
  kCheapestEdges,
  kWaysToGoal,
  kTerritories,
  kRouteGraph,
  kCheapestGraph,
  kLostLevels
};
constexpr std::array kListings{list_arrivals,       list_lost_states, list_cheapest_edges,
                               list_ways_to_goal,   list_territories, list_route_graph,
                               list_cheapest_graph, list_lost_levels};

// What NumPy needs to make a structured type of a node.
nb::dict node_layout() {
  using Node = StateGraph::Node;
  nb::list names, formats, offsets;
  const auto add = [&](const char* name, const char* format, size_t offset) {
    names.append(name);
    formats.append(format);
    offsets.append(offset);
  };
  add("cost", "f8", offsetof(Node, cost));
  add("cell", "u4", offsetof(Node, cell));
  add("layer", "u4", offsetof(Node, layer));
  add("ticks", "u4", offsetof(Node, ticks));
  add("move", "u1", offsetof(Node, move));
  add("progress", "u1", offsetof(Node, progress));
  add("is_goal", "?", offsetof(Node, is_goal));
  add("breaks_tie", "?", offsetof(Node, breaks_tie));
  nb::dict layout;
  layout["names"] = names;
  layout["formats"] = formats;
  layout["offsets"] = offsets;
  layout["itemsize"] = sizeof(Node);
  return layout;
}

template <class T>
Bytes hand_over(Growing<T>& items) {
  const size_t bytes = items.size() * sizeof(T);
  void* block = items.release();
  return Bytes(block, {bytes}, nb::capsule(block, [](void* given) noexcept { std::free(given); }));
}

nb::dict analyse(Compiled& self, Query& query, Listing listing, Scope scope, nb::handle tabulate,
                 double seconds, size_t bytes) {
  const size_t budgets = self.world.budgets.size();
  if (query.amounts.size() != budgets || scope.uses.size() != budgets + 1) {
    throw std::invalid_argument("a wrong number of resources");
  }
  const auto list = kListings[static_cast<size_t>(listing)];
  const bool cheapest = listing == Listing::kCheapestEdges || listing == Listing::kCheapestGraph;
  scope.keep_ties = cheapest || listing == Listing::kTerritories;
  scope.keep_edges = listing != Listing::kArrivals;

  Call call(self, query, tabulate, seconds, bytes);
  const World& world = call.world();
  call.prepare(query, {.backward_bound = cheapest});
  Findings found(call.meter);
  Growing<int64_t> layers(call.meter);
  std::shared_ptr<LayoutList> layouts;
  const std::optional<Status> stopped = call.run([&] {
    StateGraph graph(world, query, scope, call.meter);
    list(world, graph, call.meter, found);
    if (listing != Listing::kLostLevels) found.route.states = graph.taken.size();
    layers.swap(graph.layers.numbers());
    if (query.board_rules) layouts = list_layouts(*query.board_rules, call.meter);
  });
  found.route.status = stopped.value_or(found.route.status);
  nb::dict result;
  result["outcome"] = std::move(found.route);
  result["endless"] = found.endless;
  result["lost"] = found.lost;
  result["layers"] = hand_over(layers);
  result["layouts"] = layouts ? as_python(std::move(*layouts)) : nb::none();
  result["nodes"] = hand_over(found.nodes);
  result["order"] = hand_over(found.order);
  result["offsets"] = hand_over(found.offsets);
  result["numbers"] = hand_over(found.numbers);
  result["pairs"] = hand_over(found.pairs);
  result["moves"] = hand_over(found.moves);
  return result;
}

std::pair<Status, Bytes> territories(Compiled& self, const Query& query,
                                     const nb::ndarray<const double, nb::c_contig>& costs,
                                     double seconds, size_t bytes) {
  if (costs.size() != self.world.board.size) throw std::invalid_argument("costs of the wrong size");
  Call call(self, query, nb::none(), seconds, bytes);
  Growing<uint32_t> owners(call.meter);
  const std::optional<Status> stopped = call.run(
      [&] { find_territories(call.world().board, query, costs.data(), call.meter, owners); });
  return {stopped.value_or(Status::kFound), hand_over(owners)};
}

std::pair<Status, double> bottleneck(Compiled& self, const Query& query, Measure measure,
                                     double seconds, size_t bytes) {
  Call call(self, query, nb::none(), seconds, bytes);
  double worst = 0;
  const std::optional<Status> stopped =
      call.run([&] { worst = least_worst_step(call.world().board, query, measure, call.meter); });
  return {stopped.value_or(Status::kFound), worst};
}

void bind_scopes(nb::module_ module) {
  if (nb::hasattr(module, "Scope")) return;
  nb::enum_<Listing>(module, "Listing")
      .value("ARRIVALS", Listing::kArrivals)
      .value("LOST_STATES", Listing::kLostStates)
      .value("LOST_LEVELS", Listing::kLostLevels)
      .value("CHEAPEST_EDGES", Listing::kCheapestEdges)
      .value("WAYS_TO_GOAL", Listing::kWaysToGoal)
      .value("TERRITORIES", Listing::kTerritories)
      .value("ROUTE_GRAPH", Listing::kRouteGraph)
      .value("CHEAPEST_GRAPH", Listing::kCheapestGraph);
  nb::enum_<Measure>(module, "Measure")
      .value("COST", Measure::kCost)
      .value("RISE", Measure::kRise)
      .value("STEP", Measure::kStep);
  nb::enum_<Use>(module, "Use")
      .value("EXACT", Use::kExact)
      .value("COMPARED", Use::kCompared)
      .value("IGNORED", Use::kIgnored);
  nb::enum_<AtGoal>(module, "AtGoal")
      .value("GO_ON", AtGoal::kGoOn)
      .value("END_ROUTE", AtGoal::kEndRoute)
      .value("STOP", AtGoal::kStop);
  nb::class_<Scope>(module, "Scope")
      .def(nb::init<std::vector<Use>, AtGoal, double, Tick>(), "uses"_a, "at_goal"_a, "bound"_a,
           "last_tick"_a)
      .def_ro("uses", &Scope::uses)
      .def_rw("swept_resource", &Scope::swept_resource)
      .def_rw("most_listed", &Scope::most_listed)
      .def_rw("measure", &Scope::measure)
      .def_rw("worst_step", &Scope::worst_step);
}

}  // namespace

void bind_analysing(nb::module_& module, nb::class_<Compiled>& world) {
  // Enums take longer to make than many a search, so these wait for the first analysis.
  module.def("bind_scopes", [own = module.ptr()] { bind_scopes(nb::borrow<nb::module_>(own)); });
  module.attr("TAKEN") = static_cast<int>(StateGraph::Progress::kTaken);
  module.def("node_layout", node_layout);
  world.def("analyse", analyse, "query"_a, "listing"_a, "scope"_a, "tabulate"_a.none(), "seconds"_a,
            "bytes"_a);
  world.def("territories", territories).def("least_worst_step", bottleneck);
}

}  // namespace rulepath
