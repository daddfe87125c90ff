// The calls that solve a relaxation of a World. See _kernel.pyi.
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include "bind/call.hpp"
#include "bounds/bound.hpp"
#include "bounds/event_costs.hpp"

namespace rulepath {
namespace {

using namespace nb::literals;

template <class T>
using Array = nb::ndarray<const T, nb::c_contig, nb::device::cpu>;

// Keeps the arrays alive that an Abstraction points into.
struct BorrowedAbstraction : Abstraction {
  std::vector<nb::ndarray<>> arrays;

  template <class T>
  std::span<const T> borrow(const Array<T>& array, size_t size) {
    if (array.size() != size) throw std::invalid_argument("array of the wrong size");
    arrays.emplace_back(array);
    return {array.data(), size};
  }
};

void set_layers(BorrowedAbstraction& self, const Array<uint16_t>& symbol_of_cell,
                const Array<int32_t>& next, const Array<double>& extra_cost,
                const Array<uint8_t>& accepts) {
  self.layers = next.shape(0);
  self.moves = next.shape(1);
  self.symbols = next.shape(2);
  self.symbol_of_cell = self.borrow(symbol_of_cell, symbol_of_cell.size());
  self.next_layer = self.borrow(next, next.size());
  self.extra_cost = self.borrow(extra_cost, next.size());
  self.layer_accepts = self.borrow(accepts, self.layers);
}

void set_stages(BorrowedAbstraction& self, const Array<Cell>& events,
                const Array<uint8_t>& is_barrier, const Array<int32_t>& next,
                const Array<uint8_t>& accepts) {
  self.stages = accepts.size();
  self.events = self.borrow(events, events.size());
  self.is_barrier = self.borrow(is_barrier, events.size());
  self.next_stage = self.borrow(next, self.stages * events.size());
  self.stage_accepts = self.borrow(accepts, self.stages);
}

// The bound, or the limit that stopped it.
nb::object bound(Compiled& self, Query& query, const BorrowedAbstraction& abstraction,
                 std::vector<double> prices, bool counts_costs,
                 const std::optional<Array<uint8_t>>& corridor, double seconds, size_t bytes,
                 nb::handle poll) {
  if (prices.size() != query.amounts.size() + 1) throw std::invalid_argument("a price is missing");
  if (corridor && corridor->size() != self.world.board.size)
    throw std::invalid_argument("corridor of the wrong size");
  Relaxation relaxation{abstraction, std::move(prices), counts_costs};
  if (corridor) relaxation.corridor = {corridor->data(), corridor->size()};
  Call call(self, query, nb::none(), seconds, bytes, poll);
  std::unique_ptr<Bound> made;
  const std::optional<Status> stopped = call.run([&] {
    made = std::make_unique<Bound>(call.world(), query, std::move(relaxation), call.meter);
  });
  return stopped ? nb::cast(*stopped) : nb::cast(made.release(), nb::rv_policy::take_ownership);
}

// The costs, or the limit that stopped the search for them.
nb::object event_costs(Compiled& self, Query& query, const BorrowedAbstraction& abstraction,
                       double seconds, size_t bytes, nb::handle poll) {
  if (!query.amounts.empty() || abstraction.layers > 1)
    throw std::invalid_argument("stages must be the only rules");
  Call call(self, query, nb::none(), seconds, bytes, poll);
  std::vector<double> costs;
  const std::optional<Status> stopped = call.run(
      [&] { costs = costs_to_enter_events(call.world(), query, abstraction, call.meter); });
  return stopped ? nb::cast(*stopped) : nb::cast(costs);
}

template <class T>
nb::bytes as_bytes(const std::vector<T>& items) {
  return nb::bytes(items.data(), items.size() * sizeof(T));
}

}  // namespace

void bind_bounding(nb::module_& module, nb::class_<Compiled>& world) {
  nb::class_<BorrowedAbstraction>(module, "Abstraction")
      .def(nb::init<>())
      .def("set_layers", set_layers)
      .def("set_stages", set_stages);
  nb::class_<Bound>(module, "Bound")
      .def("cost_from", [](const Bound& self, Cell cell) { return self.at(cell, {}); })
      .def("leg_costs", &Bound::leg_costs)
      .def_prop_ro("bytes", &Bound::bytes)
      .def_ro("ticks_left", &Bound::ticks_left)
      .def_prop_ro("cost", [](const Bound& self) { return self.route.cost; })
      .def_prop_ro("spent", [](const Bound& self) { return self.route.spent; })
      .def_prop_ro("moves", [](const Bound& self) { return as_bytes(self.route.moves); })
      .def_prop_ro("entered", [](const Bound& self) { return as_bytes(self.route.entered); });
  world.def("bound", bound, "query"_a, "abstraction"_a, "prices"_a, "counts_costs"_a,
            "corridor"_a.none(), "seconds"_a, "bytes"_a, "poll"_a.none());
  world.def("event_costs", event_costs, "query"_a, "abstraction"_a, "seconds"_a, "bytes"_a,
            "poll"_a.none());
  world.def("leg", [](const Compiled& self, const Bound& bound, Cell cell, size_t end) {
    return as_bytes(bound.leg_moves(self.world.board, cell, end));
  });
  // Python keeps the bounds and their abstraction alive for as long as the query has them.
  module.def("set_bounds", [](Query& query, std::vector<const Bound*> bounds, bool whole_costs) {
    query.bounds = std::move(bounds);
    query.whole_costs = whole_costs;
  });
}

}  // namespace rulepath
